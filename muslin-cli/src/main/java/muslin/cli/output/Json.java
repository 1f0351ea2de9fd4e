package muslin.cli.output;

import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Prints records, maps, lists and plain values as JSON. A record's {@code peerQpn} becomes {@code peer_qpn}. */
public final class Json {
    private static final ClassValue<Map<String, Method>> PROPERTIES = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            var properties = new LinkedHashMap<String, Method>();
            for (RecordComponent component : type.getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                properties.put(component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT), accessor);
            }
            return properties;
        }
    };

    private Json() {}

    public static void print(Object value, PrintWriter out) {
        JsonGenerator json = new JsonFactory().createGenerator(ObjectWriteContext.empty(), out);
        write(value, json);
        json.flush();
        out.println();
    }

    /** A record's components under their JSON names. */
    public static Map<String, @Nullable Object> fields(Record value) {
        var fields = new LinkedHashMap<String, @Nullable Object>();
        for (Map.Entry<String, Method> property :
                PROPERTIES.get(value.getClass()).entrySet()) {
            try {
                fields.put(property.getKey(), property.getValue().invoke(value));
            } catch (ReflectiveOperationException unreadable) {
                throw new LinkageError("a record cannot be read", unreadable);
            }
        }
        return fields;
    }

    private static void write(@Nullable Object value, JsonGenerator json) {
        switch (value) {
            case null -> json.writeNull();
            case Boolean flag -> json.writeBoolean(flag);
            case Double number -> json.writeNumber(number);
            case Number number -> json.writeNumber(number.longValue());
            case long[] numbers -> json.writeArray(numbers, 0, numbers.length);
            case Collection<?> items -> {
                json.writeStartArray();
                for (Object item : items) {
                    write(item, json);
                }
                json.writeEndArray();
            }
            case Map<?, ?> entries -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> entry : entries.entrySet()) {
                    write(entry.getValue(), json.writeName(String.valueOf(entry.getKey())));
                }
                json.writeEndObject();
            }
            case Record components -> write(fields(components), json);
            default -> json.writeString(value.toString());
        }
    }
}
