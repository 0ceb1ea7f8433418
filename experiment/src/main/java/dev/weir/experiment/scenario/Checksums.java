package dev.weir.experiment.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.replay.FileAccess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** SHA-256 checksums in hex. */
public final class Checksums {
    private Checksums() {}

    public static String hashText(String text) {
        return HexFormat.of().formatHex(createSha256().digest(text.getBytes(UTF_8)));
    }

    /** A directory's checksum covers the names and the content of its files. */
    public static String hashFile(Path file) {
        if (Files.isDirectory(file))
            return hashText(FileAccess.listFiles(file).stream()
                    .map(entry -> entry.getFileName() + hashFile(entry))
                    .collect(Collectors.joining()));
        return FileAccess.readRaw(file, in -> {
            ChecksumInputStream checksumStream = new ChecksumInputStream(in);
            checksumStream.transferTo(OutputStream.nullOutputStream());
            return checksumStream.getChecksum();
        });
    }

    /** Hashes the bytes that are read through it. */
    static final class ChecksumInputStream extends DigestInputStream {
        ChecksumInputStream(InputStream in) {
            super(in, createSha256());
        }

        String getChecksum() {
            return HexFormat.of().formatHex(getMessageDigest().digest());
        }
    }

    /** Returns the checksum of a jar or a class directory. */
    public static String hashClassPathEntry(Path location) {
        return hashFiles(location, Checksums::hashFile);
    }

    private static String hashFiles(Path location, Function<Path, String> hashFunction) {
        try (Stream<Path> files = Files.walk(location, FileVisitOption.FOLLOW_LINKS)) {
            return hashText(files.filter(Files::isRegularFile)
                    .sorted()
                    .map(hashFunction)
                    .collect(Collectors.joining()));
        } catch (IOException e) {
            throw new IllegalStateException("The code in " + location + " cannot be read", e);
        }
    }

    /**
     * Returns a checksum of one of Weir's own jars or class directories. It hashes CRCs, which the JVM computes natively:
     * SHA-256 of the whole content runs interpreted at start-up, and takes a tenth of a short run.
     */
    static String hashBuiltInCode(Path location) {
        return hashFiles(
                location,
                file -> FileAccess.readRaw(file, in -> {
                    byte[] content = in.readAllBytes();
                    return Stream.of(new CRC32(), new CRC32C())
                            .map(crc -> {
                                crc.update(content);
                                return crc.getValue() + " ";
                            })
                            .collect(Collectors.joining());
                }));
    }

    private static MessageDigest createSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
