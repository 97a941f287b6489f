package io.sluice.jobs.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.checkpoint.PendingCheckpoint;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.jspecify.annotations.Nullable;

/**
 * Takes a checkpoint as soon as a source pauses, so that neither its rows nor its next poll wait for the periodic one.
 * It also tells a static run's driver when the source is drained and committed. Both work in every kind of deployment,
 * where a job's client can neither ask for a checkpoint nor read fresh counters.
 */
public final class PauseCoordinator implements OperatorCoordinator, CoordinationRequestHandler {
    private static final long RETRY_MILLIS = 50;
    /** There, tasks take seconds to start, and each try shows as a failed checkpoint. */
    private static final long CLUSTER_RETRY_MILLIS = 500;
    /** A "no" waits this long for a "yes", so that the driver asks rarely and still hears at once. */
    private static final long ANSWER_MILLIS = 2000;

    private final Context context;
    private final SharedState folder;
    private final Set<Integer> drained = new HashSet<>();
    /** Goes up when a reader fails, which voids what it had asked for. */
    private final Map<Integer, Integer> lives = new HashMap<>();

    private CompletableFuture<CoordinationResponse> waiting = CompletableFuture.completedFuture(answer(false));
    private boolean closed;

    record Paused(boolean drained) implements OperatorEvent {}

    record Question() implements CoordinationRequest {}

    record Creator(OperatorID id, SharedState folder) implements OperatorCoordinator.Provider {
        @Override
        public OperatorID getOperatorId() {
            return id;
        }

        @Override
        public OperatorCoordinator create(Context context) {
            return new PauseCoordinator(context, folder);
        }
    }

    private PauseCoordinator(Context context, SharedState folder) {
        this.folder = folder;
        this.context = context;
    }

    /** Whether every reader has drained its share, and a checkpoint has completed since. */
    public static CompletableFuture<Boolean> isDrained(JobClient job, String uid) {
        return ((CoordinationRequestGateway) job)
                .sendCoordinationRequest(uid, new Question())
                .thenApply(answer -> Boolean.parseBoolean(((CollectCoordinationResponse) answer).getVersion()));
    }

    /** The answer is of a class of Flink's own, since its REST client reads answers without the job's class loader. */
    @Override
    public synchronized CompletableFuture<CoordinationResponse> handleCoordinationRequest(CoordinationRequest request) {
        if (allDrained()) {
            return CompletableFuture.completedFuture(answer(true));
        }
        if (waiting.isDone()) {
            waiting = new CompletableFuture<CoordinationResponse>()
                    .completeOnTimeout(answer(false), ANSWER_MILLIS, TimeUnit.MILLISECONDS);
        }
        return waiting;
    }

    private boolean allDrained() {
        return drained.size() == context.currentParallelism();
    }

    private static CoordinationResponse answer(boolean isDrained) {
        return new CollectCoordinationResponse(Boolean.toString(isDrained), 0, List.of());
    }

    @Override
    public void handleEventFromOperator(int reader, int attempt, OperatorEvent event) {
        checkpoint(reader, life(reader), ((Paused) event).drained());
    }

    /** A checkpoint is declined while any task is still starting, so it is asked for until one completes. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void checkpoint(int reader, int life, boolean isDrained) {
        if (life != life(reader)) {
            return;
        }
        CompletableFuture<?> checkpoint;
        try {
            checkpoint = requireNonNull(context.getCheckpointCoordinator()).triggerCheckpoint(false);
        } catch (RejectedExecutionException jobIsOver) {
            // Flink shuts its checkpoint timer down before it closes the coordinators.
            return;
        }
        checkpoint.whenComplete((completed, failure) -> {
            if (failure != null) {
                CompletableFuture.delayedExecutor(
                                folder.mark() == null ? RETRY_MILLIS : CLUSTER_RETRY_MILLIS, TimeUnit.MILLISECONDS)
                        .execute(() -> checkpoint(reader, life, isDrained));
            } else if (isDrained) {
                markDrained(reader, life);
            }
        });
    }

    private synchronized int life(int reader) {
        return closed ? -1 : lives.getOrDefault(reader, 0);
    }

    private synchronized void markDrained(int reader, int life) {
        if (life == life(reader)) {
            drained.add(reader);
            if (allDrained()) {
                waiting.complete(answer(true));
            }
        }
    }

    @Override
    public synchronized void executionAttemptFailed(int reader, int attempt, @Nullable Throwable reason) {
        lives.merge(reader, 1, Integer::sum);
        drained.remove(reader);
    }

    @Override
    public synchronized void close() {
        closed = true;
        waiting.complete(answer(false));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void checkpointCoordinator(long checkpointId, CompletableFuture<byte[]> state) {
        PendingCheckpoint pending = requireNonNull(context.getCheckpointCoordinator())
                .getPendingCheckpoints()
                .get(checkpointId);
        if (pending != null) {
            pending.getCompletionFuture().thenAccept(completed -> {
                if (completed.getProperties().isSynchronous()) {
                    folder.note(new StopNote(checkpointId, completed.getExternalPointer()));
                }
            });
        }
        state.complete(new byte[0]);
    }

    @Override
    public void start() {}

    @Override
    public void notifyCheckpointComplete(long checkpointId) {}

    @Override
    public void resetToCheckpoint(long checkpointId, byte @Nullable [] state) {}

    @Override
    public void subtaskReset(int reader, long checkpointId) {}

    @Override
    public void executionAttemptReady(int reader, int attempt, SubtaskGateway gateway) {}
}
