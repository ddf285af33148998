package dev.ville.input.file;

import dev.ville.error.InputException;
import dev.ville.input.payload.DumpedBytes;
import dev.ville.input.source.Inflation;
import dev.ville.input.source.Signature;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Opens bytes as text, whether compressed or not, in UTF-8, UTF-16 or Windows-1252. */
public final class TextInput {
    private static final int BUFFER = 1 << 16;

    /** How kcat starts a line. Bytes that are not UTF-8 are then a binary key's, and no letters. */
    private static final Pattern DUMP = Pattern.compile("\\{\"topic\": ?\"[\\w.-]+\", ?\"partition\":");

    private static final int LONGEST_DUMP_START = 280;

    private TextInput() {}

    public static void requireReadable(Path path) {
        if (!Files.exists(path)) {
            throw new InputException("there is no file " + path);
        }
        if (!Files.isReadable(path)) {
            throw new InputException("there is no permission to read " + path);
        }
    }

    public static InputStream open(Path path) {
        requireReadable(path);
        if (Files.isDirectory(path)) {
            throw new InputException(path + " is a folder; name a file in it");
        }
        try {
            // A channel's stream would ask for its position, which a pipe does not have.
            return new FileInputStream(path.toFile());
        } catch (IOException e) {
            throw new InputException("cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    /** The bytes, buffered, and inflated if they are compressed. */
    public static InputStream inflated(InputStream raw) throws IOException {
        return new Inflation(count -> {}).ofFile(raw);
    }

    public static Reader reader(InputStream raw) throws IOException {
        return decoded(inflated(raw));
    }

    /** Takes bytes that are buffered and inflated already. */
    static Reader decoded(InputStream in) throws IOException {
        Signature.of(in).requireText();
        String start = start(in, 4);
        if (start.startsWith("\u00ef\u00bb\u00bf")) {
            in.skipNBytes(3);
        } else if (start.startsWith("\u00ff\u00fe") || start.startsWith("\u00fe\u00ff")) {
            return new InputStreamReader(in, StandardCharsets.UTF_16);
        } else if (start.matches("(?s)[^\0]\0[^\0]\0")) {
            return new InputStreamReader(in, StandardCharsets.UTF_16LE);
        } else if (start.matches("(?s)\0[^\0]\0[^\0]")) {
            return new InputStreamReader(in, StandardCharsets.UTF_16BE);
        }
        boolean dump = start.equals("{\"to")
                && DUMP.matcher(start(in, LONGEST_DUMP_START)).lookingAt();
        return new Utf8OrWindows(in, dump);
    }

    /** The first bytes, one character each. They stay in the stream. */
    private static String start(InputStream in, int count) throws IOException {
        in.mark(count);
        byte[] bytes = in.readNBytes(count);
        in.reset();
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** Reads each byte that is not UTF-8 as Windows-1252, since the first such byte may lie anywhere in a file. */
    private static final class Utf8OrWindows extends Reader {
        private static final Charset WINDOWS = Charset.forName("windows-1252");

        private final InputStream in;
        private final boolean dump;
        private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
        private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER).flip();
        private final CharBuffer chars = CharBuffer.allocate(BUFFER).flip();

        Utf8OrWindows(InputStream in, boolean dump) {
            this.in = in;
            this.dump = dump;
        }

        @Override
        public int read(char[] into, int offset, int length) throws IOException {
            while (!chars.hasRemaining()) {
                if (!decodeMore()) {
                    return -1;
                }
            }
            int count = Math.min(length, chars.remaining());
            chars.get(into, offset, count);
            return count;
        }

        private boolean decodeMore() throws IOException {
            bytes.compact();
            int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
            bytes.position(bytes.position() + Math.max(0, count)).flip();
            chars.clear();
            CoderResult result = utf8.decode(bytes, chars, false);
            while (result.isError() || (count < 0 && bytes.hasRemaining())) {
                byte odd = bytes.get();
                chars.put(dump ? DumpedBytes.standIn(odd) : new String(new byte[] {odd}, WINDOWS).charAt(0));
                result = utf8.decode(bytes, chars, false);
            }
            return chars.flip().hasRemaining() || count >= 0;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
