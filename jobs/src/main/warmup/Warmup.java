import java.util.Locale;

/** Has the launcher's archive hold the classes of Java's compiler. */
public final class Warmup {
    private Warmup() {}

    public static String label(String text) {
        return "to " + text.toUpperCase(Locale.ROOT);
    }
}
