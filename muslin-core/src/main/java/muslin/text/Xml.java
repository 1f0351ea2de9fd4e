package muslin.text;

import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Users' XML files. A document type is refused, and with it every entity that could lead outside the file. */
public final class Xml {
    private static final String NO_DOCUMENT_TYPE = "http://apache.org/xml/features/disallow-doctype-decl";

    private interface Reading<T> {
        T from(InputSource source) throws IOException, SAXException, ParserConfigurationException;
    }

    private Xml() {}

    /** The text is the file's. */
    public static Document parse(Path file, String text) {
        return read(file, text, source -> {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(NO_DOCUMENT_TYPE, true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(source);
        });
    }

    /** For files too large to hold as a document. */
    public static void scan(Path file, String text, DefaultHandler handler) {
        read(file, text, source -> {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature(NO_DOCUMENT_TYPE, true);
            factory.newSAXParser().parse(source, handler);
            return handler;
        });
    }

    /** Blank lines before the declaration are forgiven, and still counted. */
    private static <T> T read(Path file, String text, Reading<T> reading) {
        String body = text.stripLeading();
        int end = body.startsWith("<?xml") ? body.indexOf('>') + 1 : 0;
        try {
            return reading.from(new InputSource(
                    new StringReader(text.substring(0, text.length() - body.length()) + body.substring(end))));
        } catch (SAXParseException malformed) {
            String cause = String.valueOf(malformed.getMessage());
            throw new IllegalArgumentException(
                    file + ":" + malformed.getLineNumber() + ": "
                            + (cause.contains(NO_DOCUMENT_TYPE) ? "a DOCTYPE is not allowed here" : cause),
                    malformed);
        } catch (IOException | SAXException | ParserConfigurationException failure) {
            throw new IllegalArgumentException(file + ": " + failure.getMessage(), failure);
        }
    }

    public static void write(Document document, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            TransformerFactory.newDefaultInstance()
                    .newTransformer()
                    .transform(new DOMSource(document), new StreamResult(out));
        } catch (TransformerException failure) {
            throw new IOException("cannot write " + file + ": " + failure.getMessage(), failure);
        }
    }
}
