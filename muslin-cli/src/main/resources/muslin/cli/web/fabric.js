// The page's copy of the fabric: nodes, ports and links, and the latest figures.
import {percent, whole} from "./dom.js";

export const [UP, DEGRADED, INACTIVE, DOWN] = [0, 1, 2, 3];
export const HEALTH_WORDS = ["up", "degraded", "waiting for a subnet manager", "down"];
const WHOLE = 10000;
const NUMBERS_PER_PORT = 5;

// A heat is from 0 to 1.
export const MEASURES = {
    load: {title: "Busiest ports", none: "No port is sending.", ends: ["0", "100%"], heat: share => share, text: percent},
    waiting: {title: "Ports that wait most", none: "No port is waiting.", ends: ["0", "100%"], heat: share => share, text: percent},
    errors: {title: "Ports with most errors", none: "No port has counted an error.", ends: ["1", "10,000"],
             heat: count => count && Math.min(1, 0.01 + Math.log10(count) / 4), text: whole},
};

export const heatColour = d3.scaleLinear([0, 0.35, 0.7, 1], ["#4aa8d8", "#2a9d6f", "#f0a202", "#d1242f"]).interpolate(d3.interpolateHcl);
export const IDLE_COLOUR = "#c3cbd4";
export const DOWN_COLOUR = "#1f2328";
export const DEGRADED_COLOUR = "#7d4cdb";

const QUIET = {health: UP, load: 0, waiting: 0, errors: 0};

export const portName = port => `${port.node.name}:${port.number}`;

// Empty if it only repeats the name.
export const ownDescription = node =>
    node.description.replace(/ \w+$/, "") === node.name.replace(/\/.*/, "") ? "" : node.description;

export class Fabric {
    measure = "load";
    notable = [];
    faults = [];

    constructor(chart) {
        this.name = chart.name;
        this.nodes = chart.nodes.map(entry => {
            const node = {...entry, isSwitch: entry.kind === "switch"};
            node.ports = d3.range(entry.ports).map(i => ({node, number: i + 1, peer: null, link: null, ...QUIET}));
            return node;
        });
        this.byName = d3.index(this.nodes, node => node.name);
        this.ports = this.nodes.flatMap(node => node.ports);
        this.links = chart.cables.map(cable => {
            const [one, other] = [this.ports[cable.one], this.ports[cable.other]];
            [one.peer, other.peer] = [other, one];
            return one.link = other.link = {one, other};
        });
    }

    setFigures(numbers) {
        this.notable.forEach(port => Object.assign(port, QUIET));
        this.notable = [];
        for (let at = 0; at < numbers.length; at += NUMBERS_PER_PORT) {
            const port = this.ports[numbers[at]];
            port.health = numbers[at + 1];
            port.load = numbers[at + 2] / WHOLE;
            port.waiting = numbers[at + 3] / WHOLE;
            port.errors = numbers[at + 4];
            this.notable.push(port);
        }
    }

    // Of the worse direction.
    heat(link) {
        return MEASURES[this.measure].heat(Math.max(link.one[this.measure], link.other[this.measure]));
    }

    colour(link) {
        const heat = this.heat(link);
        const health = link.one.health;
        return health === DOWN ? DOWN_COLOUR : heat > 0 ? heatColour(heat) : health === DEGRADED ? DEGRADED_COLOUR : IDLE_COLOUR;
    }

    // NODE or NODE:PORT. A host stands for its first cabled port.
    find(place) {
        const [name, number] = place.split(":");
        const node = this.byName.get(name);
        const usual = node?.isSwitch ? undefined : node?.ports.find(port => port.link);
        return node && {node, port: node.ports[number - 1] ?? usual};
    }
}
