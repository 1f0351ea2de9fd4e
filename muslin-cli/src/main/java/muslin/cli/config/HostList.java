package muslin.cli.config;

import java.util.ArrayList;
import java.util.List;
import muslin.cluster.Cluster;
import muslin.cluster.Host;
import muslin.cluster.traffic.Patterns;

/** Hosts in a YAML file, as names and ranges. */
public final class HostList {
    private HostList() {}

    public static List<Host> of(List<Yaml> names, Cluster cluster) {
        var hosts = new ArrayList<Host>();
        names.forEach(name -> name.check(() -> Patterns.addHosts(cluster, name.text(), hosts)));
        return hosts;
    }

    /** All hosts, if the key is absent. */
    public static List<Host> orAll(Yaml.Mapping entry, String key, Cluster cluster) {
        return entry.get(key) == null ? cluster.hosts() : of(entry.list(key), cluster);
    }
}
