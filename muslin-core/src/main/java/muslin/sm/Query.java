package muslin.sm;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import muslin.bits.Field;
import muslin.bits.Member;
import muslin.sm.Subnet.Station;
import muslin.wire.Mad;
import muslin.wire.ib.Sa;
import muslin.wire.ib.SaRecord;

/** One request to the SA: which records it asks for, and those found so far. */
final class Query {
    final Mad request;
    final SaRecord kind;
    final Station asker;

    /** The record that came with the request. */
    final byte[] template;

    private final long given;
    private final ByteArrayOutputStream answer = new ByteArrayOutputStream();
    private byte[] compared;
    private long exempt;

    Query(Mad request, SaRecord kind, Station asker) {
        this.request = request;
        this.kind = kind;
        this.asker = asker;
        template = Arrays.copyOfRange(request.bytes(), Sa.AT, Sa.AT + kind.bytes());
        given = Sa.COMPONENTS.get(request.bytes(), 0);
        compared = kind.select(given);
        answer.write(request.bytes(), 0, Sa.AT);
    }

    boolean wantsTable() {
        return request.get(Mad.METHOD) == Sa.GET_TABLE;
    }

    /** The manager has no key of its own, so any key earns trust. */
    boolean isTrusted() {
        return Sa.SM_KEY.get(request.bytes(), 0) != 0;
    }

    boolean gives(Member field) {
        return (given & kind.component(field.bit())) != 0;
    }

    boolean givesAll(long components) {
        return (given & components) == components;
    }

    int get(Field field, int otherwise) {
        return gives(field) ? field.get(template, 0) : otherwise;
    }

    /** These fields do not ask for an equal value. The table deals with them. */
    void exempt(Member... fields) {
        for (Member field : fields) {
            exempt |= kind.component(field.bit());
        }
        compared = kind.select(given & ~exempt);
    }

    boolean matches(byte[] record) {
        for (int i = 0; i < compared.length; i++) {
            if (((record[i] ^ template[i]) & compared[i]) != 0) {
                return false;
            }
        }
        return true;
    }

    byte[] blank() {
        return new byte[kind.bytes()];
    }

    /** Adds the record to the answer if it matches. */
    void offer(byte[] record) {
        if (matches(record)) {
            add(record);
        }
    }

    void add(byte[] record) {
        answer.writeBytes(record);
    }

    int found() {
        return (answer.size() - Sa.AT) / kind.bytes();
    }

    /** The request's headers, and then the records. */
    byte[] answer() {
        return answer.toByteArray();
    }
}
