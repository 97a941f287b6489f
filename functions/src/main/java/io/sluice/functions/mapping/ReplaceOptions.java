package io.sluice.functions.mapping;

import com.google.re2j.Pattern;
import io.sluice.core.options.Option;
import io.sluice.core.options.OptionException;
import io.sluice.core.plan.PlanContext;
import io.sluice.core.plan.TransformDefinition;
import io.sluice.core.row.Stream;
import io.sluice.core.value.Conversion;
import io.sluice.functions.expression.Formula;
import io.sluice.functions.expression.Regex;
import io.sluice.functions.expression.Term;
import io.sluice.functions.fields.FieldPath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code replace} transform. */
public record ReplaceOptions(
        @Option("The field that holds the text, or a list of them.")
        List<String> field,

        @Option("A regular expression in RE2's syntax.") String pattern,

        @Option("What takes a match's place, in which $1 is its first group.")
        String with,

        @Option(value = "Whether only the first match is replaced.", orElse = "false")
        boolean first)
        implements TransformDefinition {

    public ReplaceOptions {
        if (field.isEmpty()) {
            throw new OptionException("the replace transform needs 'field'.", "field");
        } else if (Pattern.compile("\\\\\\d").matcher(with.replace("\\\\", "")).find()) {
            throw new OptionException("a group is written $1 here, and not \\1.", "with");
        }
        Regex.compile(pattern, "pattern").replacer(with, Regex.Reach.ALL, "with");
    }

    @Override
    public Planned plan(List<Stream> streams, PlanContext context) {
        Regex.Replacer replacer = Regex.compile(pattern).replacer(with, first ? Regex.Reach.FIRST : Regex.Reach.ALL);
        Map<String, Formula> formulas = new LinkedHashMap<>();
        for (String name : field) {
            FieldPath path = FieldPath.parse(name);
            FieldCheck.inEach(streams, path, "field");
            formulas.put(
                    name, scope -> scope.field(path).map(Term.TEXT, value -> replacer.apply(Conversion.text(value))));
        }
        return MappingStep.plan(new Assignments(formulas), streams);
    }
}
