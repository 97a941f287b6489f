package io.sluice.sources.airbyte;

import io.sluice.core.Counters;
import io.sluice.core.SluiceException;
import io.sluice.core.plan.Delivery;
import io.sluice.core.plan.StreamResets;
import io.sluice.core.row.Event;
import io.sluice.core.row.Row;
import io.sluice.core.row.RowJson;
import io.sluice.sources.airbyte.protocol.ConfiguredStream;
import io.sluice.sources.airbyte.protocol.Message;
import io.sluice.sources.repeats.BlockStore;
import io.sluice.sources.repeats.Fingerprints;
import io.sluice.sources.repeats.RepeatFilter;
import io.sluice.sources.repeats.TableMemory;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One attempt at one stream's sync: turns its records into rows, and keeps the progress that matches them. */
final class StreamSync {
    private static final int CACHE_LINE_BYTES = 64;
    private static final SecureRandom NUMBERS = new SecureRandom();

    private final PlannedStream planned;
    private final ConfiguredStream stream;
    private final AirbyteSplit start;
    private final Event.SyncBegin begin;
    private final AirbyteSource source;
    private final int inlineBytes;
    private final @Nullable RepeatFilter filter;
    private final Consumer<Event> out;
    private final LongConsumer read;
    private final LongConsumer repeats;

    private @Nullable String resumeFrom;
    private @Nullable String latest;
    private boolean moved;
    private long position;
    private long repeated;

    @SuppressWarnings("UnusedVariable") // Without it the compiler would drop the reads.
    private int touched;

    /** What the streams of one attempt share. */
    record Setting(AirbyteSource source, TableMemory memory, int inlineBytes, Counters counters, Consumer<Event> out) {}

    StreamSync(PlannedStream planned, AirbyteSplit saved, BlockStore blocks, Setting setting) {
        this.planned = planned;
        stream = planned.stream();
        source = setting.source();
        inlineBytes = setting.inlineBytes();
        out = setting.out();
        read = setting.counters().counter(stream.name(), Counters.READ);
        repeats = setting.counters().counter(stream.name(), Counters.REPEATS);

        start = usable(saved);
        resumeFrom = start.state();
        latest = start.state();

        AirbyteSplit.Sync last = start.sync();
        boolean open = last != null && last.open();
        boolean resumed = open && resumeFrom != null;
        // Each static run delivers all of a whole stream, unless it only goes on with a run that did not end.
        boolean alone = planned.delivery() == Delivery.WHOLE
                || (!stream.incremental()
                        && source.round() != null
                        && (last == null || !source.round().equals(last.round())));
        moved = last != null && open && last.moved();
        begin = new Event.SyncBegin(
                stream.name(),
                last != null && resumed ? last.number() : NUMBERS.nextLong(),
                resumed,
                last != null && last.delivered() && (open || !alone));
        Fingerprints known = alone ? start.fingerprints().withoutSettled() : start.fingerprints();
        filter = planned.needsFingerprints()
                ? new RepeatFilter(
                        planned.delivery() == Delivery.WHOLE && !resumed ? known.withoutOpen() : known,
                        blocks,
                        setting.memory(),
                        out::accept,
                        this::repeat)
                : null;
        if (filter != null && planned.detectsDeletes()) {
            filter.detectDeletes(stream.stream(), begin, source.connector().context(), read);
        }
    }

    /** What of the saved progress still holds under today's settings. */
    private AirbyteSplit usable(AirbyteSplit saved) {
        if (saved.sync() != null
                && StreamResets.isDue(planned.reset(), saved.sync().reset())) {
            return AirbyteSplit.fresh(saved.splitId());
        }
        AirbyteSplit.Shape now = AirbyteSplit.Shape.of(planned);
        AirbyteSplit.Shape then = saved.sync() == null ? now : saved.sync().shape();
        if (now.equals(then)) {
            return saved;
        }
        if (now.incremental() && then.incremental()) {
            throw new SluiceException(
                    "Cannot go on with '%s': its cursor or key is no longer the one that its progress was saved with. Change it back, or start it over with 'sluice state FILE --reset STREAM'."
                            .formatted(stream.name()));
        }
        boolean sameRows = !now.incremental()
                && !then.incremental()
                && now.key().equals(then.key())
                && then.delivery() != Delivery.WHOLE;
        return sameRows
                ? new AirbyteSplit(saved.splitId(), null, saved.sync(), saved.fingerprints())
                : AirbyteSplit.fresh(saved.splitId());
    }

    void begin() {
        out.accept(new Event.SchemaChange(stream.name(), stream.schema()));
        out.accept(begin);
    }

    /** Runs on the thread that reads the connector, which has the bytes in its cache. */
    Arrival prepare(Message.Data record) {
        byte[] data = stream.select(record.data());
        boolean delete = record.deleted() && record.key() != null;
        return new Arrival.Prepared(
                this,
                delete ? RowJson.keepPaths(data, stream.key()) : data,
                delete ? Row.Change.DELETE : Row.Change.INSERT,
                filter == null ? 0 : filter.id(record.data(), record.fields(), record.key()),
                filter == null ? 0 : filter.value(record.data(), record.fields()));
    }

    /** Called for many coming records in a row, this lets the processor fetch them from the other core all at once. */
    void expect(Arrival.Prepared record) {
        byte[] json = record.json();
        for (int at = 0; at < json.length; at += CACHE_LINE_BYTES) {
            touched += json[at];
        }
        if (filter != null) {
            filter.expect(record.id());
        }
    }

    void accept(Arrival.Prepared record) {
        read.accept(1);
        Row row = Row.ofJson(stream.name(), ++position, record.json()).withChange(record.change());
        if (filter == null) {
            out.accept(row);
        } else {
            filter.accept(row, record.id(), record.value());
        }
    }

    void accept(Message.Broken broken) {
        read.accept(1);
        position++;
        if (filter != null && filter.isUnreadableRepeat(broken.line())) {
            repeats.accept(1);
            repeated++;
        } else {
            out.accept(new Event.BadRecord(stream.name(), "record " + position, null, broken.reason(), null));
        }
    }

    private void repeat(Row row) {
        repeats.accept(1);
        repeated++;
        if (planned.delivery() == Delivery.MARKED && row.change() == Row.Change.INSERT) {
            out.accept(row.withChange(Row.Change.REPEAT));
        }
    }

    /** Whether this attempt has delivered anything that could not be told to be a repeat. */
    boolean hasAdvanced() {
        return filter != null ? position > repeated : !Objects.equals(resumeFrom, start.state());
    }

    boolean incremental() {
        return stream.incremental();
    }

    /** What the connector starts from, as JSON. */
    @Nullable
    String state() {
        return resumeFrom;
    }

    /** Whether a later attempt could start from the present point, and still tell each repeat from a change. */
    boolean canResumeHere() {
        return planned.canResume()
                && (filter == null || !(filter.isHolding() || (stream.cursor().isEmpty() && filter.hasRevisions())));
    }

    /** The connector's newest state, which holds at the latest once the sync ends well. */
    void note(@Nullable String state) {
        latest = state;
    }

    void resumeHere() {
        moved |= !Objects.equals(resumeFrom, latest);
        resumeFrom = latest;
    }

    AirbyteSplit snapshot() {
        return split(resumeFrom, true, filter == null ? Fingerprints.none() : filter.snapshot(inlineBytes));
    }

    /** Ends a good sync. A whole stream keeps no state: one that says "complete" would make the next sync read nothing. */
    AirbyteSplit end(boolean sharedStateMoved) {
        resumeHere();
        // With no cursor in the rows, an equal row after the state has moved on may well be a new one.
        boolean replayable = !stream.incremental() || !stream.cursor().isEmpty() || !(moved || sharedStateMoved);
        Fingerprints settled = filter == null ? Fingerprints.none() : filter.settle(replayable, inlineBytes);
        out.accept(new Event.SyncEnd(stream.name(), begin.sync(), 1));
        return split(
                stream.incremental() ? latest : null,
                false,
                planned.delivery() == Delivery.WHOLE ? settled.withoutSettled() : settled);
    }

    private AirbyteSplit split(@Nullable String state, boolean open, Fingerprints fingerprints) {
        return new AirbyteSplit(
                start.splitId(),
                state,
                new AirbyteSplit.Sync(
                        stream.name(),
                        begin.sync(),
                        AirbyteSplit.Shape.of(planned),
                        open,
                        moved,
                        source.run(),
                        source.round(),
                        begin.partial() || position > 0,
                        planned.reset()),
                fingerprints);
    }
}
