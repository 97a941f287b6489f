package io.sluice.functions.mapping;

import io.sluice.core.BadRecordException;
import io.sluice.core.options.Option;
import io.sluice.core.options.OptionException;
import io.sluice.core.plan.PlanContext;
import io.sluice.core.plan.TransformDefinition;
import io.sluice.core.row.Stream;
import io.sluice.functions.expression.Regex;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code capture} transform. */
public record CaptureOptions(
        @Option("The field that holds the text.") String field,

        @Option("A regular expression in RE2's syntax, with a group for each new field.")
        String pattern,

        @Option("The new fields. By default, the groups' own names.")
        List<String> into,

        @Option(value = "Whether the field itself stays.", orElse = "false")
        boolean keep,

        @Option(value = "Whether text that does not match gives nulls, and not a bad record.", orElse = "false")
        boolean optional)
        implements TransformDefinition {

    public CaptureOptions {
        Regex compiled = Regex.compile(pattern, "pattern");
        if (into.isEmpty()) {
            into = compiled.groupNames();
        }
        Pieces.checkNames(into);
        if (into.size() != compiled.groupCount()) {
            throw new OptionException(
                    "the pattern has %d groups for %d new fields. Write (?:...) for a group that gives none."
                            .formatted(compiled.groupCount(), into.size()),
                    "into");
        }
    }

    @Override
    public Planned plan(List<Stream> streams, PlanContext context) {
        Regex compiled = Regex.compile(pattern);
        return Pieces.plan(
                field, into, keep ? List.of() : List.of(field), new Groups(compiled, field, optional), streams);
    }

    private record Groups(Regex pattern, String field, boolean optional) implements Pieces.Cutter {
        @Override
        public List<@Nullable String> cut(String text) {
            List<@Nullable String> groups = pattern.groups(text);
            if (!groups.isEmpty()) {
                return groups.subList(1, groups.size());
            } else if (!optional) {
                throw new BadRecordException(field, "it does not match the pattern; 'optional: true' gives nulls");
            }
            return groups;
        }
    }
}
