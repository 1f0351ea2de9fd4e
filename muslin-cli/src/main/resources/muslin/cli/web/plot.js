// A plot of the last minutes, whose curves may come at any time.
import {make} from "./dom.js";

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255"];
const MOST_POINTS = 300;
const LEAST_SPAN_S = 30;
const HEIGHT = 112;
const AXIS = {font: "11px system-ui, sans-serif", stroke: "#59636e", grid: {stroke: "#edf0f3", width: 1}, ticks: {show: false}};

// Outlives the plots that show it.
export class History {
    times = [];
    curves = new Map();

    add(values) {
        for (const label of Object.keys(values).filter(label => !this.curves.has(label))) {
            this.curves.set(label, this.times.map(() => null));
        }
        this.times.push(Date.now() / 1000);
        this.curves.forEach((curve, label) => curve.push(values[label] ?? null));
        if (this.times.length > MOST_POINTS) {
            [this.times, ...this.curves.values()].forEach(points => points.shift());
        }
    }
}

export class Plot {
    constructor(parent, title, format, leastTop) {
        this.heading = parent.appendChild(make("h3", {}, title));
        this.frame = parent.appendChild(make("div"));
        Object.assign(this, {format, leastTop});
    }

    show(history, labels = [...history.curves.keys()]) {
        const data = [history.times, ...labels.map(label => history.curves.get(label))];
        const shape = `${labels} ${this.frame.clientWidth}`;
        if (shape === this.shape) {
            this.chart.setData(data);
            return;
        }
        this.remove();
        this.shape = shape;
        this.chart = new uPlot({
            width: this.frame.clientWidth,
            height: HEIGHT,
            padding: [8, 4, 0, 0],
            legend: {live: false, show: labels.length > 1},
            cursor: {show: false},
            scales: {
                x: {time: false, range: () => [Math.min(history.times[0], history.times.at(-1) - LEAST_SPAN_S), history.times.at(-1)]},
                y: {range: (_, low, high) => [0, Math.max(this.leastTop, 1.05 * high)]},
            },
            axes: [
                {...AXIS, size: 22, splits: (_, axis, first, last) => d3.ticks(0, last - first, 4).map(ago => last - ago).reverse(),
                 values: (_, times) => times.map(time => Math.round(times.at(-1) - time)).map(ago => ago ? `−${ago} s` : "")},
                {...AXIS, size: 66, space: 24, values: (_, values) => values.map(this.format)},
            ],
            series: [{}, ...labels.map((label, i) => ({label, stroke: COLOURS[i % COLOURS.length], width: 1.5, points: {show: false}}))],
        }, data, this.frame);
    }

    remove() {
        this.chart?.destroy();
    }
}
