// The side panel: the whole fabric, a switch, or a port with its host. A part is a function that refreshes it.
import {change, mayChange, read} from "./api.js";
import {bitRate, brief, byId, counted, faint, fill, hashOf, hex, linkTo, make, percent, table, whole} from "./dom.js";
import {DOWN, HEALTH_WORDS, MEASURES, UP, ownDescription, portName} from "./fabric.js";
import {History, Plot} from "./plot.js";

const LISTED_PORTS = 14;
const panel = byId("panel");
const add = (...how) => panel.appendChild(make(...how));
let parts = [], plots = [];

export const throughput = new History();

function addPlot(...how) {
    plots.push(new Plot(panel, ...how));
    return plots.at(-1);
}

function portTable(ports) {
    return table(["Port", "To", "Load", "Waiting", "Errors"], ports.map(port => [
        linkTo(portName(port)), portName(port.peer),
        port.health === DOWN ? "down" : percent(port.load), percent(port.waiting), whole(port.errors)]), 2);
}

function overview(fabric) {
    add("h2", {}, "Whole fabric");
    add("p", {className: "faint"}, "Click a link, a switch or a host to see it here.");
    const plot = addPlot("Sent by all hosts", bitRate, 1e-3);
    const heading = add("h3");
    const list = add("div", {id: "ranking"});
    return () => {
        const measure = MEASURES[fabric.measure];
        // Ports that show the same figure keep their order, so that the list holds still.
        const rank = port => -Math.ceil(fabric.measure === "errors" ? port.errors : 100 * port[fabric.measure] - 0.5);
        const worst = d3.sort(fabric.notable.filter(port => port.peer && port[fabric.measure] > 0), rank).slice(0, LISTED_PORTS);
        plot.show(throughput);
        heading.textContent = measure.title;
        fill(list, worst.length > 0 ? portTable(worst) : faint(measure.none));
    };
}

function identity(fabric, {node, port: chosen}) {
    add("h2", {}, chosen ? portName(chosen) : node.name, make("a", {href: "#"}, "Close"));
    add("p", {id: "description"}, ownDescription(node));
    add("p", {className: "faint"}, `${node.kind}, GUID ${node.guid}${node.lid ? `, LID ${node.lid}` : ""}`);
    const cabled = node.ports.filter(port => port.link);
    const tabs = cabled.map(port => make("a", {href: hashOf(portName(port)), title: `to ${portName(port.peer)}`,
                                               className: port === chosen ? "chosen" : ""}, port.number));
    if (chosen && cabled.length > 1) {
        add("div", {className: "ports"}, ...tabs);
    }
    const list = chosen ? null : add("div");
    return () => list ? fill(list, portTable(cabled)) : tabs.forEach((tab, i) => tab.style.borderColor = fabric.colour(cabled[i].link));
}

async function download(place, button) {
    Object.assign(button, {disabled: true, textContent: "Capturing…"});
    const response = await change("POST", "capture", {place});
    Object.assign(button, {disabled: false, textContent: "Capture"});
    if (response) {
        const href = URL.createObjectURL(await response.blob());
        make("a", {href, download: `${place.replace(/\W/g, "-")}.pcap`}).click();
        URL.revokeObjectURL(href);
    }
}

function buttons(fabric, port) {
    const place = portName(port);
    const ownFaults = () => fabric.faults.filter(({fault, state}) => {
        const [kind, where] = fault.split(" ");
        return state === "active" && ["link-down", "degrade"].includes(kind) && fabric.find(where)?.port?.link === port.link;
    });
    const button = (id, text, title, onclick) => make("button", {id, title, onclick, disabled: !mayChange}, text);
    const degrade = button("degrade", "Degrade to", "Retrain the link at a smaller width or speed",
        () => change("POST", "faults", {kind: "degrade", place, [steps.value.endsWith("x") ? "width" : "speed"]: steps.value}));
    const steps = make("select", {ariaLabel: "What to degrade to"});
    const pull = button("pull", "Pull", "Take the link down", () => change("POST", "faults", {kind: "link-down", place}));
    const restore = button("restore", "Restore", "End the faults that pull or degrade this link",
        () => ownFaults().forEach(({id}) => change("DELETE", "faults", {id})));
    add("div", {className: "buttons"},
        pull, degrade, steps, restore,
        button("capture", "Capture", "Download the link's next packets as a pcap file", event => download(place, event.target)));
    if (!mayChange) {
        add("p", {className: "faint"}, "For these, open the URL that “muslin web” prints.");
    }
    return rate => {
        const lower = ["1x", "2x", "SDR"].filter(step => step === "SDR" ? !rate.endsWith(step) : parseInt(step) < parseInt(rate));
        fill(steps, ...lower.map(step => make("option", {}, step)));
        steps.style.display = lower.length === 0 ? "none" : "";
        degrade.disabled = steps.disabled = !mayChange || lower.length === 0;
        pull.disabled = !mayChange || port.health === DOWN;
        restore.disabled = !mayChange || ownFaults().length === 0;
    };
}

// A counter that has fallen was cleared.
const growth = (before = 0, now) => now < before ? now : now - before;
const allCounts = ({port}) => ({...port.counters, ...port.transport});

function laneRates(before, now) {
    const spanNs = now.model_ns - before.model_ns;
    const gbps = {}, waiting = {};
    for (const [vl, counts] of Object.entries(now.port.lanes)) {
        const perNs = name => growth(before.port.lanes[vl]?.[name], counts[name]) / spanNs;
        gbps[`VL${vl} sent`] = 8 * now.data_unit_bytes * perNs("port_xmit_data");
        gbps[`VL${vl} received`] = 8 * now.data_unit_bytes * perNs("port_rcv_data");
        waiting[`VL${vl}`] = Math.min(1, perNs("port_xmit_wait") * now.wait_unit_ps / 1000);
    }
    return spanNs > 0 && Object.keys(gbps).length > 0 ? {gbps, waiting} : {gbps: {sent: 0, received: 0}, waiting: {waiting: 0}};
}

function linkLine(port) {
    const line = add("p", {id: "link"});
    return speed => fill(line, !port.peer ? faint("No cable") : make("span", {},
        `${speed} to `, linkTo(portName(port.peer)), ", ", make(port.health === UP ? "span" : "b", {}, HEALTH_WORDS[port.health])));
}

function counters(port, onReading) {
    const lanePlots = {gbps: addPlot("Traffic by lane", bitRate, 1e-3), waiting: addPlot("Waiting to send", percent, 1)};
    const ratePlot = addPlot("", brief, 5);
    add("h3", {}, "Counters ", faint("(click one to plot it)"));
    const list = add("div", {id: "counters"});
    const histories = {gbps: new History(), waiting: new History(), rates: new History()};
    let before, plotted = "port_xmit_packets";
    const showRate = () => {
        ratePlot.heading.textContent = `${plotted} per second`;
        ratePlot.show(histories.rates, [plotted]);
    };
    list.onclick = event => {
        const name = event.target.closest("tr")?.firstChild.textContent;
        if (histories.rates.curves.has(name)) {
            plotted = name;
            showRate();
            ratePlot.frame.scrollIntoView({block: "nearest"});
        }
    };
    return async () => {
        const now = await read("port", {place: portName(port)});
        if (!list.isConnected) {
            return;
        }
        const counts = allCounts(now), earlier = allCounts(before ?? now);
        const spanS = (now.model_ns - (before ?? now).model_ns) / 1e9;
        const rates = Object.fromEntries(Object.keys(counts).map(name => [name, spanS > 0 ? growth(earlier[name], counts[name]) / spanS : null]));
        histories.rates.add(rates);
        for (const [kind, values] of Object.entries(laneRates(before ?? now, now))) {
            histories[kind].add(spanS > 0 ? values : {});
            lanePlots[kind].show(histories[kind], Object.keys(values).filter(label => histories[kind].curves.has(label)));
        }
        before = now;
        showRate();
        onReading(now);
        const names = d3.sort(Object.keys(counts), name => counts[name] === 0);
        fill(list, table(["Counter", "Count", "Per second"], names.map(name =>
            [counts[name] ? name : faint(name), whole(counts[name]), rates[name] ? brief(rates[name]) : ""]), 1));
    };
}

function queuePairs(fabric, node) {
    const heading = add("h3", {}, "Queue pairs");
    const list = add("div", {id: "qps"});
    const peerName = ({address, lid, qpn}) => `${fabric.nodes.find(other => lid && other.lid === lid)?.name ?? address} ${hex(qpn)}`;
    return async () => {
        const {count, first} = await read("qps", {host: node.name});
        heading.textContent = count > first.length ? `The first ${first.length} of ${counted(count, "queue pair")}` : "Queue pairs";
        fill(list, count === 0 ? faint("No program on this host has one.") : table(
            ["QP", "PID", "State", "Peer", "Sends", "Receives"],
            first.map(({pid, qp}) => [`${qp.type} ${hex(qp.qpn)}`, pid, qp.state, qp.peer ? peerName(qp.peer) : "", qp.sends, qp.receives]), 4),
            ...first.filter(({qp}) => qp.trouble).map(({qp}) => make("p", {}, `QP ${hex(qp.qpn)}: ${qp.trouble}`)));
    };
}

export function setChoice(fabric, choice) {
    plots.splice(0).forEach(plot => plot.remove());
    panel.replaceChildren();
    panel.scrollTop = 0;
    const {node, port} = choice ?? {};
    const own = choice ? identity(fabric, choice) : overview(fabric);
    const showSpeed = port && linkLine(port);
    const showButtons = port?.link && buttons(fabric, port);
    parts = [
        own,
        node?.kind === "adapter" && queuePairs(fabric, node),
        port && counters(port, reading => {
            showSpeed(reading.speed);
            showButtons?.(reading.port.rate);
        }),
    ].filter(Boolean);
}

export const refresh = () => Promise.all(parts.map(part => part()));
