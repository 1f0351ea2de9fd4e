// Finds nodes by name, description, GUID or LID, with a port number after a colon if wanted.
import {byId, faint, linkTo, make, whole} from "./dom.js";
import {ownDescription} from "./fabric.js";

const LISTED = 12;
const input = byId("search");
const found = byId("found");

function matches(fabric, text) {
    const lid = Number(text.replace(/^lid\s*/, ""));
    const guid = /^(0x)?[0-9a-f:]{6,}$/.test(text) ? text.replace(/^0x|:/g, "") : "no GUID";
    const isExact = node => node.name === text || node.description.toLowerCase() === text || (lid > 0 && node.lid === lid);
    const fits = node => node.name.includes(text) || node.description.toLowerCase().includes(text) || node.guid.includes(guid);
    return [...new Set([...fabric.nodes.filter(isExact), ...fabric.nodes.filter(fits)])];
}

export function setUp(fabric, onFound) {
    input.oninput = () => {
        const text = input.value.trim().toLowerCase();
        const asTyped = text ? matches(fabric, text) : [];
        const [, name, number] = asTyped.length === 0 && text.match(/^(.+):(\d*)$/) || [];
        const nodes = name ? matches(fabric, name) : asTyped;
        found.replaceChildren(...nodes.slice(0, LISTED).map(node => Object.assign(
            linkTo(node.ports[number - 1] ? `${node.name}:${Number(number)}` : node.name, " ", faint(ownDescription(node))),
            {onclick: () => {
                onFound(node);
                document.activeElement.blur();
            }, onmousedown: event => event.preventDefault()})));
        if (text && (nodes.length === 0 || nodes.length > LISTED)) {
            found.append(make("p", {className: "faint"}, nodes.length === 0 ? "Nothing fits." : `and ${whole(nodes.length - LISTED)} more`));
        }
    };
}

byId("finder").onkeydown = event => {
    const stops = [input, ...found.querySelectorAll("a")];
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (step) {
        event.preventDefault();
        stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === input) {
        stops[1]?.click();
    }
};

addEventListener("keydown", event => {
    if (event.key === "/" && event.target !== input) {
        event.preventDefault();
        input.focus();
        input.select();
    }
});
