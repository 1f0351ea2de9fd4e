// Polls the fabric while the page can be seen, and hands the answers to the parts. The choice is the URL's fragment.
import {change, mayChange, read} from "./api.js";
import {age, bitRate, byId, counted, faint, fill, hex, linkTo, make, table, whole} from "./dom.js";
import {Fabric, MEASURES, heatColour} from "./fabric.js";
import * as map from "./map.js";
import * as panel from "./panel.js";
import * as search from "./search.js";

const POLL_MS = 1000;
// A fabric that is slow to survey is asked less often.
const REST_PER_WORK = 4;
const LISTED_FAULTS = 50;
let fabric, cabling, figures;

function choose() {
    const choice = fabric.find(location.hash.slice(1));
    map.setChoice(choice);
    panel.setChoice(fabric, choice);
}

function showMeasure() {
    fabric.measure = document.querySelector("#measures :checked").value;
    [byId("low").textContent, byId("high").textContent] = MEASURES[fabric.measure].ends;
    map.redraw();
}

async function loadChart() {
    fabric = new Fabric(await read("chart"));
    figures = null;
    byId("name").textContent = fabric.name;
    document.title = `${fabric.name}: Muslin`;
    map.setFabric(fabric);
    search.setUp(fabric, map.zoomTo);
    showMeasure();
    choose();
}

function showTotals({totals, pace}) {
    byId("totals").textContent = [
        counted(totals.links, "link"),
        totals.links_down > 0 && `${whole(totals.links_down)} down or inactive`,
        totals.links_degraded > 0 && `${whole(totals.links_degraded)} degraded`,
        counted(totals.errors, "error"),
        `hosts send ${bitRate(totals.sent_gbps)}`,
        pace < 0.9 && `model time runs at ${d3.format(".2~p")(pace)} of the wall clock`,
    ].filter(Boolean).join("  ·  ");
}

function showEvents({explanations, faults}) {
    fabric.faults = faults;
    fill(byId("why"), explanations.length === 0 ? faint("Nothing has gone wrong.") : table(null, explanations.map(entry => [
        faint(age(entry.age_us)),
        make("span", {}, fabric.find(entry.place) ? linkTo(entry.place) : entry.place, entry.qpn ? ` QP ${hex(entry.qpn)}` : ""),
        `${entry.kind}${entry.count > 1 ? ` ×${whole(entry.count)}` : ""}`,
        entry.cause + (entry.packets ? ` (${entry.packets.from} to ${entry.packets.to})` : "")])));
    const live = faults.filter(fault => fault.state !== "ended").slice(-LISTED_FAULTS).reverse();
    fill(byId("faults"), live.length === 0 ? faint("None is set.") : table(null, live.map(({id, fault, state}) => [
        state === "active" ? fault : `${fault} (${state})`, make("button", {value: id, disabled: !mayChange}, "End")]), 1));
}

async function refresh() {
    const reading = await read("gauges");
    if (reading.totals.cabling !== cabling) {
        await loadChart();
        cabling = reading.totals.cabling;
    }
    if (figures?.length !== reading.ports.length || figures.some((number, i) => number !== reading.ports[i])) {
        figures = reading.ports;
        fabric.setFigures(figures);
        map.redraw();
    }
    showTotals(reading);
    panel.throughput.add({sent: reading.totals.sent_gbps});
    showEvents(await read("events"));
    await panel.refresh();
}

async function poll() {
    const start = performance.now();
    const isFirst = !fabric;
    try {
        if (!document.hidden) {
            await refresh();
        }
    } catch (failure) {
        byId("totals").textContent = `The fabric does not answer, and may have stopped (${failure.message.trim()}).`;
    }
    const workMs = performance.now() - start;
    setTimeout(poll, isFirst ? POLL_MS : Math.max(POLL_MS - workMs, Math.min(3 * POLL_MS, REST_PER_WORK * workMs)));
}

const andRefresh = action => () => {
    if (fabric) {
        action();
        panel.refresh();
    }
};
addEventListener("hashchange", andRefresh(choose));
byId("measures").onchange = andRefresh(showMeasure);
byId("faults").onclick = ({target}) => target.matches("button") && change("DELETE", "faults", {id: target.value});
byId("ramp").style.background = `linear-gradient(to right, ${d3.ticks(0, 1, 10).map(heatColour)})`;
poll();
