// Draws the topology. Zooming stretches it sideways only, and detail appears as there is room for it.
import {byId, hashOf, percent, whole} from "./dom.js";
import {DEGRADED, DEGRADED_COLOUR, DOWN, HEALTH_WORDS, IDLE_COLOUR, UP, ownDescription, portName} from "./fabric.js";
import {layOut} from "./layout.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [74, 16, 26, 12];
const SWITCH_HEIGHT = 22;
const MOST_SWITCH_WIDTH = 150;
// Hosts that have less room than this are stacked as cells, in the colours of their links.
const HOST_ROOM = 11;
const CELL = 8;
const MOST_ROWS = 18;
// More lines than these show nothing more, and are slow to draw.
const MOST_IDLE_LINKS = 900;
const MOST_HOT_LINKS = 1500;
const TRICKLE = 0.005;
const REACH = 5;
const ACCENT = "#0b5cad";
const SWITCH_COLOUR = "#3d4c5c";
const FONT = "11px system-ui, sans-serif";

const canvas = document.querySelector("#map canvas");
const pen = canvas.getContext("2d", {alpha: false});
const zoom = d3.zoom().on("zoom", () => {
    byId("tip").hidden = true;
    redraw();
});
let fabric, layout, choice, width, height, isStacked, redrawAsked;
let shownNodes = [], shownLinks = [];

const isInView = node => node.box.x + node.box.width / 2 >= LEFT && node.box.x - node.box.width / 2 <= width;

function placeNodes() {
    const scale = d3.zoomTransform(canvas).rescaleX(d3.scaleLinear([0, 1], [LEFT, width - RIGHT]));
    const span = scale(1) - scale(0);
    const {tiers, blocks, riders} = layout;
    const room = span * (d3.min(tiers[0], host => host.width) ?? 1);
    isStacked = room < HOST_ROOM && blocks.length > 1;
    const rowsOf = ({hosts}) => Math.ceil(hosts.length / Math.ceil(hosts.length / Math.min(MOST_ROWS, Math.ceil(CELL / room))));
    const hostBand = tiers[0].length === 0 ? 0 : isStacked ? Math.max(3, d3.max(blocks, rowsOf)) * CELL : room < 60 ? 70 : 34;
    const hostTop = tiers.length === 1 ? height / 2 : height - BOTTOM - hostBand;
    const gap = tiers[0].length === 0 ? SWITCH_HEIGHT : isStacked ? SWITCH_HEIGHT : (hostTop - TOP) / tiers.length;
    const tierY = d3.scaleLinear([1, tiers.length - 1], [hostTop - gap, tiers.length > 2 ? TOP : hostTop - gap]);
    for (const node of tiers.slice(1).flat()) {
        const most = node.tier === 1 && room < HOST_ROOM ? Infinity : MOST_SWITCH_WIDTH;
        node.box = {x: scale(node.x), y: tierY(node.tier), width: Math.min(most, 0.86 * span * node.width), height: SWITCH_HEIGHT};
    }
    for (const block of blocks) {
        const rows = rowsOf(block);
        const cell = 0.86 * span * block.width / Math.ceil(block.hosts.length / rows);
        const left = scale(block.x - 0.43 * block.width);
        const size = Math.min(14, 0.8 * room);
        block.hosts.forEach((host, i) => host.box = isStacked
            ? {x: left + (Math.floor(i / rows) + 0.5) * cell, y: hostTop + (i % rows + 0.5) * CELL, width: cell > 3 ? cell - 1 : cell, height: CELL - 1}
            : {x: scale(host.x), y: hostTop + size / 2, width: size, height: size, room});
    }
    riders.forEach((hosts, {box}) => {
        const size = Math.min(14, box.width / hosts.length);
        hosts.forEach((host, i) => host.box =
            {x: box.x + (i + 0.5 - hosts.length / 2) * size, y: box.y - (box.height + CELL) / 2, width: 0.9 * size, height: CELL - 2});
    });
    shownNodes = fabric.nodes.filter(isInView);
}

function endOf(port) {
    const {box, tier} = port.node;
    return [box.x + 0.9 * port.offset * box.width, box.y + (port.peer.node.tier >= tier ? -0.5 : 0.5) * box.height];
}

// A link within a tier is an arch.
function pointsOf({one, other}) {
    const [from, to] = [endOf(one), endOf(other)];
    if (one.node.tier !== other.node.tier) {
        return [from, to];
    }
    const rise = Math.min(from[1] - 2, 10 + 0.3 * Math.abs(to[0] - from[0]));
    return d3.range(17).map(i => [from[0] + (to[0] - from[0]) * i / 16, from[1] - rise * i * (16 - i) / 64]);
}

function stroke(link, colour, lineWidth, dashes = []) {
    Object.assign(pen, {strokeStyle: colour, lineWidth});
    pen.setLineDash(dashes);
    pen.beginPath();
    pointsOf(link).forEach(point => pen.lineTo(...point));
    pen.stroke();
}

// Steps by the golden ratio, since any whole step would fall in with the pattern of the cabling.
const sample = (links, most) => links.length <= most ? links : links.filter((_, i) => i * 0.6180339887 % 1 < most / links.length);

function drawLinks() {
    const isWire = ({one, other}) => [one, other].every(({node}) => node.isSwitch || !(isStacked || node.carrier));
    const inView = fabric.links.filter(link => isWire(link) && (isInView(link.one.node) || isInView(link.other.node)));
    const kinds = d3.group(inView, link => [DOWN, DEGRADED].includes(link.one.health) ? "faulty" : fabric.heat(link) > 0 ? "hot" : "idle");
    const idle = sample(kinds.get("idle") ?? [], MOST_IDLE_LINKS);
    const allHot = d3.sort(kinds.get("hot") ?? [], link => fabric.heat(link));
    const hottest = allHot.splice(-MOST_HOT_LINKS / 5);
    const hot = [...sample(allHot, MOST_HOT_LINKS - hottest.length), ...hottest];
    const faulty = sample(kinds.get("faulty") ?? [], MOST_HOT_LINKS);
    const chosen = (choice?.port ? [choice.port] : choice?.node.ports ?? []).map(port => port.link).filter(link => link && isWire(link));
    const isCrowded = idle.length + hot.length > 300;
    const thickness = hot.length > 300 ? 1 : hot.length > 80 ? 1.5 : 2.5;
    pen.globalAlpha = isCrowded ? 0.45 : 1;
    idle.forEach(link => stroke(link, IDLE_COLOUR, 1, link.one.health === UP ? [] : [2, 3]));
    pen.globalAlpha = hot.length <= 300 ? 1 : chosen.length > 0 ? 0.12 : 0.5;
    hot.forEach(link => stroke(link, fabric.colour(link), fabric.heat(link) < TRICKLE ? 1 : thickness));
    pen.globalAlpha = 1;
    chosen.forEach(link => stroke(link, choice.port ? "#b6d7f8" : "#8c98a5", choice.port ? 9 : 1));
    chosen.filter(link => link.one.health === UP && (choice.port || fabric.heat(link) > 0))
        .forEach(link => stroke(link, fabric.heat(link) > 0 ? fabric.colour(link) : ACCENT, 2.5));
    for (const link of faulty) {
        const isDown = link.one.health === DOWN;
        stroke(link, isDown ? fabric.colour(link) : DEGRADED_COLOUR, 2.5, isDown ? [8, 5] : [3, 3]);
        if (!isDown && fabric.heat(link) > 0) {
            stroke(link, fabric.colour(link), 2.5, [0, 3, 3, 0]);
        }
    }
    pen.setLineDash([]);
    shownLinks = [...idle, ...hot, ...faulty, ...chosen];
    const drawn = idle.length + hot.length + faulty.length;
    byId("hint").textContent = drawn < inView.length
        ? `${whole(drawn)} of ${whole(inView.length)} links drawn` : "Scroll to zoom, drag to move";
}

function hostColour(host) {
    const worst = d3.greatest(host.ports.filter(port => port.link), port => port.health === DOWN ? 2 : fabric.heat(port.link));
    return worst ? fabric.colour(worst.link) : IDLE_COLOUR;
}

function drawName({name, box, isSwitch}) {
    if (isSwitch && box.width >= 20) {
        const left = Math.max(LEFT, box.x - box.width / 2), right = Math.min(width, box.x + box.width / 2);
        const text = [name, name.replace("switch", "")].find(text => pen.measureText(text).width < right - left - 3);
        pen.fillStyle = "#fff";
        pen.fillText(text ?? "", (left + right) / 2, box.y + 1);
    } else if (!isSwitch && box.room >= HOST_ROOM) {
        pen.save();
        pen.fillStyle = "#39434e";
        pen.translate(box.x, box.y + box.height / 2 + (box.room < 60 ? 4 : 11));
        if (box.room < 60) {
            pen.rotate(-Math.PI / 2);
            pen.textAlign = "right";
        }
        pen.fillText(name, 0, 0, Math.max(60, box.room - 4));
        pen.restore();
    }
}

function drawNodes() {
    const rectangle = (box, margin = 0) =>
        [box.x - box.width / 2 - margin, box.y - box.height / 2 - margin, box.width + 2 * margin, box.height + 2 * margin];
    Object.assign(pen, {font: FONT, textAlign: "center", textBaseline: "middle"});
    const byColour = d3.group(shownNodes, node => node.isSwitch ? SWITCH_COLOUR : hostColour(node));
    const isPlain = colour => colour === SWITCH_COLOUR || colour === IDLE_COLOUR;
    // A host with something to show is drawn last, and wide enough to be seen.
    for (const [colour, nodes] of d3.sort(byColour, ([colour]) => !isPlain(colour))) {
        pen.fillStyle = colour;
        nodes.forEach(({box}) => pen.fillRect(...rectangle(isPlain(colour) ? box : {...box, width: Math.max(3, box.width)})));
    }
    shownNodes.forEach(drawName);
    if (choice) {
        Object.assign(pen, {strokeStyle: ACCENT, lineWidth: 2});
        pen.strokeRect(...rectangle(choice.node.box, 3));
    }
}

function drawTierNames() {
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, LEFT - 5, height);
    Object.assign(pen, {fillStyle: "#59636e", textAlign: "left"});
    layout.tiers.forEach((nodes, tier) => {
        if (nodes.length > 0) {
            const y = d3.min(nodes, node => node.carrier ? undefined : node.box.y) + (tier === 0 && isStacked ? CELL : 0);
            pen.fillText(tier === 0 ? "Hosts" : `Tier ${tier}`, 16, y - 6);
            pen.fillText(`×${whole(nodes.length)}`, 16, y + 6);
        }
    });
}

function draw() {
    redrawAsked = false;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, width, height);
    placeNodes();
    drawLinks();
    drawNodes();
    drawTierNames();
}

export function redraw() {
    if (fabric && !redrawAsked) {
        redrawAsked = true;
        requestAnimationFrame(draw);
    }
}

function distanceTo(link, x, y) {
    return d3.min(d3.pairs(pointsOf(link)), ([[x0, y0], [x1, y1]]) => {
        const [dx, dy] = [x1 - x0, y1 - y0];
        const along = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
        return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
    });
}

// Of the links within reach, one with something to show wins.
function pointedAt(event) {
    const [x, y] = d3.pointer(event, canvas);
    const node = shownNodes.find(({box}) => Math.abs(x - box.x) <= box.width / 2 + 0.5 && Math.abs(y - box.y) <= box.height / 2 + 0.5);
    const near = node ? [] : shownLinks.filter(link => distanceTo(link, x, y) < REACH);
    return {node, link: d3.least(near, link => distanceTo(link, x, y) + (fabric.colour(link) === IDLE_COLOUR ? REACH : 0))};
}

function describe({one, other}) {
    const direction = port => `${portName(port)} → ${portName(port.peer)}: load ${percent(port.load)}, `
        + `waiting ${percent(port.waiting)}, errors ${whole(port.errors)}`;
    return [direction(one), direction(other), ...(one.health === UP ? [] : [HEALTH_WORDS[one.health]])].join("\n");
}

function showTip(event) {
    const {node, link} = pointedAt(event);
    const tip = byId("tip");
    tip.hidden = !node && !link;
    canvas.style.cursor = tip.hidden ? "" : "pointer";
    if (!tip.hidden) {
        tip.textContent = node ? `${node.name}\n${ownDescription(node)}` : describe(link);
        const [x, y] = d3.pointer(event, canvas);
        tip.style.left = `${Math.max(0, Math.min(x + 14, width - tip.offsetWidth))}px`;
        tip.style.top = `${y + 18 + tip.offsetHeight > height ? y - 10 - tip.offsetHeight : y + 18}px`;
    }
}

function resize() {
    ({clientWidth: width, clientHeight: height} = canvas);
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    const extent = [[LEFT, 0], [width - RIGHT, height]];
    zoom.extent(extent).translateExtent(extent);
    d3.select(canvas).call(zoom.translateBy, 0, 0);
}

export function setFabric(changed) {
    fabric = changed;
    layout = layOut(fabric.nodes);
    // Far enough to give the narrowest node a tenth of the width.
    zoom.scaleExtent([1, Math.max(1, 0.1 / d3.min(fabric.nodes, node => node.width))]);
    redraw();
}

export function setChoice(chosen) {
    choice = chosen;
    if (choice?.node.box && !isInView(choice.node)) {
        d3.select(canvas).call(zoom.translateTo, LEFT + choice.node.x * (width - LEFT - RIGHT), 0);
    }
    redraw();
}

// Near enough to read its name.
export function zoomTo(node) {
    const span = width - LEFT - RIGHT;
    d3.select(canvas)
        .call(zoom.scaleTo, Math.max(1, (node.isSwitch ? 90 : 18) / (span * node.width)))
        .call(zoom.translateTo, LEFT + node.x * span, 0);
}

resize();
new ResizeObserver(resize).observe(canvas);
d3.select(canvas).call(zoom).on("dblclick.zoom", null)
    .on("pointermove", event => event.buttons || showTip(event))
    .on("pointerleave", () => byId("tip").hidden = true)
    .on("click", event => {
        const {node, link} = pointedAt(event);
        location.hash = hashOf(node ? node.name : link ? portName(link.one) : "");
    });
byId("whole").onclick = () => d3.select(canvas).call(zoom.transform, d3.zoomIdentity);
