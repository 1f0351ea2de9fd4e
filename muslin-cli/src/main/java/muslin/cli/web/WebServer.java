package muslin.cli.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import muslin.Fabric;

/** Serves a fabric's page and metrics on the loopback address. */
public final class WebServer {
    private static final String ADDRESS = "127.0.0.1";

    /** Answers one kind of request. Bad input is an {@link IllegalArgumentException}. */
    interface Route {
        void answer(Call call) throws IOException, InterruptedException;
    }

    private final HttpServer server;
    private final Guard guard = new Guard();

    /** By path and method. */
    private final Map<String, Map<String, Route>> routes = new HashMap<>();

    /** Port 0 is any free one. */
    public WebServer(Fabric fabric, int port) throws IOException {
        Assets.PATHS.forEach(path -> route("GET", path, call -> Assets.send(path, call)));
        route("GET", "/metrics", new Metrics(fabric)::send);
        var views = new Views(fabric);
        route("GET", "/api/chart", views::chart);
        route("GET", "/api/gauges", views::gauges);
        route("GET", "/api/events", views::events);
        route("GET", "/api/port", views::port);
        route("GET", "/api/qps", views::queuePairs);
        var actions = new Actions(fabric);
        route("POST", "/api/faults", actions::addFault);
        route("DELETE", "/api/faults", actions::clearFault);
        route("POST", "/api/capture", actions::capture);

        // The JDK's server has no other way to set these. A client that stops reading must not block the next scrape.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        System.setProperty("sun.net.httpserver.maxRspTime", "60");
        System.setProperty("jdk.httpserver.maxConnections", "256");
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.ofLiteral(ADDRESS), port), 0, "/", this::handle);
        } catch (BindException refused) {
            throw new IllegalArgumentException(
                    "the web page cannot have port " + port + ": " + refused.getMessage(), refused);
        }
        server.setExecutor(Executors.newCachedThreadPool(
                Thread.ofPlatform().daemon().name("muslin-web").factory()));
        server.start();
    }

    private void route(String method, String path, Route route) {
        routes.computeIfAbsent(path, _ -> new TreeMap<>()).put(method, route);
    }

    private void handle(HttpExchange exchange) throws IOException {
        var call = new Call(exchange);
        String method = exchange.getRequestMethod();
        Map<String, Route> methods = routes.get(exchange.getRequestURI().getPath());
        String objection = guard.objection(method, exchange.getRequestHeaders());
        if (objection != null) {
            call.refuse(HttpURLConnection.HTTP_FORBIDDEN, objection);
        } else if (methods == null) {
            call.refuse(HttpURLConnection.HTTP_NOT_FOUND, "there is no such page: try / or /metrics");
        } else if (!methods.containsKey(method)) {
            String allowed = String.join(", ", methods.keySet());
            exchange.getResponseHeaders().set("Allow", allowed);
            call.refuse(HttpURLConnection.HTTP_BAD_METHOD, "this path takes only " + allowed);
        } else {
            answer(methods.get(method), call);
        }
        // Not after a failure: the server then breaks the connection, so that half an answer does not pass for all.
        exchange.close();
    }

    private static void answer(Route route, Call call) throws IOException {
        try {
            route.answer(call);
        } catch (IllegalArgumentException mistake) {
            call.refuse(HttpURLConnection.HTTP_BAD_REQUEST, String.valueOf(mistake.getMessage()));
        } catch (InterruptedException interrupted) {
            throw new IOException(interrupted);
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** The page, with the token that allows changes. */
    public String url() {
        return "http://" + ADDRESS + ":" + port() + "/?token=" + guard.token;
    }

    public void stop() {
        server.stop(0);
    }
}
