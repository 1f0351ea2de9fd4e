package muslin.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps other sites out of a browser's reach of the server, and other users from changing the fabric. */
final class Guard {
    /** Any port, since a tunnel may change it. Any other name may be a site's own, pointed at this machine. */
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");

    private static final int TOKEN_BYTES = 16;

    final String token;

    Guard() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        token = HexFormat.of().formatHex(random);
    }

    /** Why the request is refused, or null. */
    @Nullable
    String objection(String method, Headers headers) {
        String host = value(headers, "Host");
        if (!OWN_HOST.matcher(host).matches()) {
            return "the Host must be 127.0.0.1 or localhost";
        }
        if (headers.containsKey("Origin") && !value(headers, "Origin").equalsIgnoreCase("http://" + host)) {
            return "requests from other sites are refused";
        }
        boolean reads = method.equals("GET") || method.equals("HEAD");
        byte[] given = value(headers, "Authorization").getBytes(UTF_8);
        if (!reads && !MessageDigest.isEqual(given, ("Bearer " + token).getBytes(UTF_8))) {
            return "this needs the token: open the URL that 'muslin web' prints";
        }
        return null;
    }

    private static String value(Headers headers, String name) {
        return String.join(",", headers.getOrDefault(name, List.of()));
    }
}
