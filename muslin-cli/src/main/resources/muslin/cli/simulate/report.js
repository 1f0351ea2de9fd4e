// Shows the page's JSON. All text goes in as text nodes, never as markup.
"use strict";

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
                 "#332288", "#882255", "#999933", "#44aa99", "#555555", "#aa4499"];
const PLOT_HEIGHT = 260;
const WHOLE_STEPS = [1, 10, 100, 1000, 10000].flatMap(power => [power, 2 * power, 5 * power]);

function add(parent, tag, text, className) {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text ?? "";
    if (className) {
        element.className = className;
    }
    return element;
}

// Returns the rows below the header.
function addTable(parent, {title, rows}) {
    const section = add(parent, "section");
    add(section, "h3", title);
    const table = add(section, "table");
    return rows.map((cells, index) => {
        const row = add(table, "tr");
        cells.forEach(cell => add(row, index === 0 ? "th" : "td", cell));
        return row;
    }).slice(1);
}

// Returns what removes them.
function addPlots(parent, all) {
    const plots = all.filter(plot => plot.curves.some(curve => curve.values.some(value => value !== null)));
    const grid = add(parent, "div", "", "plots");
    const cells = plots.map(() => add(grid, "div"));
    const size = index => ({width: cells[index].clientWidth, height: PLOT_HEIGHT});
    const charts = plots.map((plot, index) => new uPlot({
        ...size(index),
        title: plot.title,
        scales: {x: {time: false}, y: {range: (_, low, high) => [0, high > 0 ? high * 1.05 : 1]}},
        axes: [{label: plot.x_label, incrs: plot.x_label === "run" ? WHOLE_STEPS : undefined},
               {label: plot.y_label, size: 64}],
        cursor: {sync: {key: plot.x_label}},
        series: [{label: plot.x_label},
                 ...plot.curves.map((curve, i) => ({label: curve.label, stroke: COLOURS[i % COLOURS.length], width: 1.5}))],
    }, [plot.x, ...plot.curves.map(curve => curve.values)], cells[index]));
    const watcher = new ResizeObserver(() => charts.forEach((chart, index) => chart.setSize(size(index))));
    watcher.observe(grid);
    return () => {
        watcher.disconnect();
        charts.forEach(chart => chart.destroy());
    };
}

const page = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
document.title = `${page.title}: Muslin simulation`;
add(main, "h1", page.title);
const runRows = page.sweep ? addTable(main, {...page.sweep, title: "Runs: choose one to see it below"}) : [];
addPlots(main, page.sweep_plots);
const detail = add(main, "div");
let removePlots = () => {};

function show(index) {
    const run = page.runs[index];
    removePlots();
    detail.replaceChildren();
    runRows.forEach((row, other) => row.classList.toggle("chosen", other === index));
    if (page.sweep) {
        add(detail, "h2", `Run ${run.number}`);
    }
    const facts = add(detail, "dl");
    for (const [label, value] of Object.entries(run.facts)) {
        add(facts, "dt", label);
        add(facts, "dd", value);
    }
    removePlots = addPlots(detail, run.plots);
    const tables = add(detail, "div", "", "tables");
    run.sections.forEach(section => addTable(tables, section));
}

runRows.forEach((row, index) => {
    row.tabIndex = 0;
    row.onclick = () => show(index);
    row.onkeydown = event => event.key === "Enter" && show(index);
});
if (page.runs.length > 0) {
    show(0);
}
