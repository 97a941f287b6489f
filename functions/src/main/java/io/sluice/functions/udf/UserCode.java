package io.sluice.functions.udf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.SluiceException;
import io.sluice.core.options.Choices;
import io.sluice.core.options.OptionException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** The user's classes and resources. They travel inside the job, so that a cluster needs no copy of their file. */
public final class UserCode implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int MOST_BYTES = 64 << 20;

    private static volatile @Nullable Compiled lastCompiled;

    private final Map<String, byte[]> files;
    private transient @Nullable ClassLoader loader;

    private record Compiled(Path source, ByteBuffer text, Map<String, byte[]> files) {}

    private UserCode(Map<String, byte[]> files) {
        this.files = files;
    }

    /**
     * Compiles a source file, or opens a jar.
     *
     * @param option "file" or "jar"
     * @param role what messages call the code, such as "udf"
     */
    public static UserCode read(Path path, String option, String role) {
        try {
            if (!Files.isRegularFile(path)) {
                throw new IOException("there is no such file");
            }
            return option.equals("jar") ? ofJar(path) : ofSource(path, role);
        } catch (IOException e) {
            throw new OptionException("cannot read %s: %s.".formatted(path, SluiceException.reason(e)), option);
        }
    }

    /** The only class, or the one that the file is named after. */
    public String mainClass(Path path, String role) {
        List<String> classes = classes();
        String stem = "." + String.valueOf(path.getFileName()).replace(".java", "");
        return classes.stream()
                .filter(name -> classes.size() == 1 || ("." + name).endsWith(stem))
                .findFirst()
                .orElseThrow(
                        () -> new OptionException("name the %s's 'class'. %s".formatted(role, Choices.list(classes))));
    }

    private static UserCode ofJar(Path jar) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        int room = MOST_BYTES;
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                byte[] bytes = zip.getInputStream(entry).readNBytes(room + 1);
                room -= bytes.length;
                if (room < 0) {
                    throw new IOException(
                            "it unpacks to more than 64 MB; put large libraries on the class path instead");
                }
                files.put(entry.getName(), bytes);
            }
        }
        return new UserCode(files);
    }

    /** Steps in a row often name one file, and the compiler is slow to start. */
    private static UserCode ofSource(Path source, String role) throws IOException {
        ByteBuffer text = ByteBuffer.wrap(Files.readAllBytes(source));
        Compiled known = lastCompiled;
        if (known == null || !known.source().equals(source) || !known.text().equals(text)) {
            known = new Compiled(source, text, compile(source, role));
            lastCompiled = known;
        }
        return new UserCode(known.files());
    }

    private static Map<String, byte[]> compile(Path source, String role) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new OptionException(
                    "a .java file needs a JDK, and this Java has no compiler. Give the %s as a 'jar'.".formatted(role),
                    "file");
        }
        Map<String, byte[]> files = new HashMap<>();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager disk = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
            List<String> flags = List.of(
                    "-proc:none", "-g", "-source", "17", "-target", "17", "-sourcepath", "", "-classpath", classPath());
            if (!compiler.getTask(
                            Writer.nullWriter(),
                            intoMemory(disk, files),
                            diagnostics,
                            flags,
                            null,
                            disk.getJavaFileObjects(source))
                    .call()) {
                throw new OptionException(
                        diagnostics.getDiagnostics().stream()
                                .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
                                .limit(5)
                                .map(found -> source.getFileName() + ":" + found.getLineNumber() + ": "
                                        + found.getMessage(Locale.ROOT))
                                .collect(Collectors.joining("\n", "the " + role + " does not compile.\n", "")),
                        "file");
            }
        }
        return files;
    }

    /** Under flink run, Sluice's own jar is not on the JVM's class path. */
    private static String classPath() throws IOException {
        try {
            Path own = Path.of(UserCode.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return System.getProperty("java.class.path") + File.pathSeparator + own;
        } catch (URISyntaxException e) {
            throw new IOException("Sluice's own jar has no path", e);
        }
    }

    private static JavaFileManager intoMemory(JavaFileManager disk, Map<String, byte[]> files) {
        return new ForwardingJavaFileManager<>(disk) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override
                            public void close() {
                                files.put(path(name), toByteArray());
                            }
                        };
                    }
                };
            }
        };
    }

    private static String path(String className) {
        return className.replace('.', '/') + ".class";
    }

    /** The names of the top-level classes. */
    List<String> classes() {
        return files.keySet().stream()
                .filter(name -> name.endsWith(".class") && !name.contains("$") && !name.contains("-"))
                .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                .sorted()
                .toList();
    }

    public synchronized ClassLoader loader() {
        if (loader == null) {
            loader = new ClassLoader(UserCode.class.getClassLoader()) {
                @Override
                protected Class<?> findClass(String name) throws ClassNotFoundException {
                    byte[] bytes = files.get(path(name));
                    if (bytes == null) {
                        throw new ClassNotFoundException(name);
                    }
                    return defineClass(name, bytes, 0, bytes.length);
                }

                @Override
                public @Nullable InputStream getResourceAsStream(String name) {
                    byte[] bytes = files.get(name);
                    return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes);
                }
            };
        }
        return loader;
    }
}
