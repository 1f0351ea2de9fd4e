package muslin.abi;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;

/** The names of the numbers that a class of this package declares, for messages. */
public final class ConstantNames {
    private static final ClassValue<Map<Integer, String>> NAMES = new ClassValue<>() {
        @Override
        protected Map<Integer, String> computeValue(Class<?> type) {
            var names = new HashMap<Integer, String>();
            for (Field field : type.getFields()) {
                if (field.getType() == int.class
                        && Modifier.isStatic(field.getModifiers())
                        && !field.getName().equals("ABI_VERSION")) {
                    try {
                        names.putIfAbsent(field.getInt(null), field.getName());
                    } catch (IllegalAccessException impossible) {
                        throw new LinkageError("a public constant cannot be read", impossible);
                    }
                }
            }
            return names;
        }
    };

    private ConstantNames() {}

    public static String of(Class<?> type, int value) {
        return NAMES.get(type).getOrDefault(value, String.valueOf(value));
    }
}
