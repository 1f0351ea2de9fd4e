// Builds elements and words figures. All text goes in as text nodes, never as markup.

export const byId = id => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

export const faint = text => make("span", {className: "faint"}, text);
export const hashOf = place => `#${place}`;
export const linkTo = (place, ...more) => make("a", {href: hashOf(place)}, place, ...more);

// A cell that has not changed stays, so that a refresh takes nothing from under the pointer or out of a selection.
function merge(old, fresh) {
    if (old.isEqualNode(fresh)) {
        return;
    }
    if (["TABLE", "TR"].includes(fresh.tagName) && old.cloneNode().isEqualNode(fresh.cloneNode())) {
        fill(old, ...fresh.childNodes);
    } else {
        old.replaceWith(fresh);
    }
}

export function fill(parent, ...children) {
    const old = [...parent.childNodes];
    old.slice(children.length).forEach(child => child.remove());
    children.forEach((child, i) => i < old.length ? merge(old[i], child) : parent.append(child));
}

// The columns from firstFigure on are set flush right.
export function table(titles, rows, firstFigure = Infinity) {
    const row = (tag, cells) =>
        make("tr", {}, ...cells.map((cell, i) => make(tag, i >= firstFigure ? {className: "figure"} : {}, cell)));
    return make("table", {}, ...(titles ? [row("th", titles)] : []), ...rows.map(cells => row("td", cells)));
}

export const whole = d3.format(",");
export const brief = d3.format(".3~s");
export const hex = number => `0x${number.toString(16)}`;
export const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;
export const percent = share => share > 0 && share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
export const bitRate = gbps => brief(Math.round(gbps * 1e9)).replace(/[a-z]?$/i, " $&b/s");

export function age(us) {
    const s = Math.floor(us / 1e6);
    return s < 1 ? "now" : `${s < 120 ? `${s} s` : s < 7200 ? `${Math.floor(s / 60)} min` : `${Math.floor(s / 3600)} h`} ago`;
}
