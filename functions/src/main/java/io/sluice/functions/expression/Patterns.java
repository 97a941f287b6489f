package io.sluice.functions.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that take a regular expression. */
final class Patterns {
    private Patterns() {}

    static Term matches(Call call) {
        Regex regex = Regex.compile(call.text(1));
        return call.first().map(Logic.BOOLEAN, value -> regex.isIn(Functions.text(value)));
    }

    /** The first group, or the whole match where there is none. */
    static Term extract(Call call) {
        Regex regex = Regex.compile(call.text(1));
        return call.first()
                .map(Term.TEXT, value -> {
                    List<@Nullable String> groups = regex.groups(Functions.text(value));
                    return groups.isEmpty() ? null : groups.get(Math.min(1, regex.groupCount()));
                })
                .asWords();
    }

    static Term replace(Call call) {
        Regex.Replacer replacer = Regex.compile(call.text(1)).replacer(call.text(2), Regex.Reach.ALL);
        return call.first()
                .map(Term.TEXT, value -> replacer.apply(Functions.text(value)))
                .asWords();
    }
}
