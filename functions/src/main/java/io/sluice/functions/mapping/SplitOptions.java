package io.sluice.functions.mapping;

import io.sluice.core.options.Option;
import io.sluice.core.options.OptionException;
import io.sluice.core.plan.PlanContext;
import io.sluice.core.plan.TransformDefinition;
import io.sluice.core.row.Stream;
import io.sluice.functions.expression.Regex;
import java.util.List;

/** The {@code split} transform. */
public record SplitOptions(
        @Option("The field that holds the text.") String field,

        @Option("A regular expression in RE2's syntax, for what stands between the pieces.")
        String pattern,

        @Option("The new fields. The last one gets all the rest.")
        List<String> into,

        @Option(value = "Whether the field itself stays.", orElse = "false")
        boolean keep)
        implements TransformDefinition {

    public SplitOptions {
        if (Regex.compile(pattern, "pattern").isIn("")) {
            throw new OptionException(
                    "the pattern matches empty text, and so would cut anywhere. For a bar or a star, write [|] or [*].",
                    "pattern");
        }
        Pieces.checkNames(into);
    }

    @Override
    public Planned plan(List<Stream> streams, PlanContext context) {
        Regex compiled = Regex.compile(pattern);
        int most = into.size();
        return Pieces.plan(field, into, keep ? List.of() : List.of(field), text -> compiled.split(text, most), streams);
    }
}
