package muslin.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * For the build: gives a jar's Java 5 classes the stack maps of later versions. An AOT cache takes no class without them,
 * and picocli's would cost every command a third of its start-up.
 */
public final class ClassUpgrade {
    private ClassUpgrade() {}

    /** Takes the jar, which it changes in place. An unchanged copy must be on the class path. */
    public static void main(String[] arguments) throws IOException {
        ClassFile format = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                        ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));
        ClassTransform newer = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0) : element);
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                Stream<Path> files = Files.walk(jar.getPath("/"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel old = format.parse(file);
                if (old.majorVersion() < ClassFile.JAVA_7_VERSION) {
                    Files.write(
                            file,
                            format.transformClass(
                                    old,
                                    newer.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL))));
                }
            }
        }
    }
}
