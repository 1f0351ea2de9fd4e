// Puts nodes in tiers by their distance from the hosts, and orders each tier so that few links cross.
// Gives each node a tier, and an x and a width as shares of the whole.

const FAR_FEWER = 8;

const neighbours = node => node.ports.filter(port => port.peer).map(port => port.peer.node);
const neighboursIn = (node, tier) => neighbours(node).filter(other => other.tier === tier);

function spreadTiers(roots, tier) {
    for (let front = roots; front.length > 0; tier++) {
        front.forEach(node => node.tier = tier);
        front = [...new Set(front.flatMap(neighbours))].filter(node => node.tier === undefined);
    }
}

// A switch with far fewer hosts than usual is no leaf. Many switches have an adapter of their own inside.
function assignTiers(nodes) {
    const hosts = nodes.filter(node => !node.isSwitch);
    const hostsAt = d3.rollup(hosts.flatMap(neighbours).filter(node => node.isSwitch), same => same.length, node => node);
    const usual = d3.median(hosts.flatMap(neighbours), node => hostsAt.get(node));
    hosts.forEach(host => host.tier = 0);
    spreadTiers(nodes.filter(node => hostsAt.get(node) >= usual / FAR_FEWER), 1);
    // Among switches that no host reaches, those with the fewest neighbours are the likeliest leaves.
    for (const node of d3.sort(nodes.filter(node => node.tier === undefined), node => new Set(neighbours(node)).size)) {
        if (node.tier === undefined) {
            const uppers = new Set(neighbours(node));
            const peers = [...uppers].flatMap(neighbours).filter(peer => peer.tier === undefined && !uppers.has(peer));
            spreadTiers([...new Set([node, ...peers])], 1);
        }
    }
}

// Leaves that share a switch above them come together, and otherwise keep their order.
function groupLeaves(leaves) {
    const ordered = new Set();
    for (const leaf of leaves) {
        if (!ordered.has(leaf)) {
            const siblings = new Set([leaf, ...neighboursIn(leaf, 2).flatMap(upper => neighboursIn(upper, 1))]);
            leaves.filter(other => siblings.has(other)).forEach(other => ordered.add(other));
        }
    }
    return [...ordered];
}

function spread(items, weight) {
    const total = d3.sum(items, weight);
    let left = 0;
    for (const item of items) {
        item.width = weight(item) / total;
        item.x = left + item.width / 2;
        left += item.width;
    }
}

// Links leave a node side by side, in the order of where they lead, so that parallel cables stay apart.
function spreadPorts(node) {
    const cabled = node.ports.filter(port => port.peer);
    for (const side of d3.group(cabled, port => port.peer.node.tier >= node.tier).values()) {
        d3.sort(side, port => port.peer.node.x, port => port.link.one.number)
            .forEach((port, i) => port.offset = (i + 0.5) / side.length - 0.5);
    }
}

// Returns the tiers, the blocks and the riders. A host is in the block below the first leaf that it is cabled to.
// One that is cabled only to higher switches rides on the first of them.
export function layOut(nodes) {
    assignTiers(nodes);
    const byTier = d3.group(nodes, node => node.tier);
    const tiers = d3.range(d3.max(byTier.keys()) + 1).map(tier => byTier.get(tier) ?? []);
    for (const host of tiers[0].filter(host => neighboursIn(host, 1).length === 0)) {
        host.carrier = neighbours(host).find(node => node.isSwitch);
    }
    const riders = d3.group(tiers[0].filter(host => host.carrier), host => host.carrier);
    const hostsOf = d3.group(tiers[0].filter(host => !host.carrier), host => neighboursIn(host, 1)[0]);
    const blocks = [...groupLeaves(tiers[1] ?? []), ...(hostsOf.has(undefined) ? [undefined] : [])]
        .map(leaf => ({leaf, hosts: hostsOf.get(leaf) ?? []}));
    const leastWeight = Math.max(1, tiers[0].length / blocks.length / 3);
    spread(blocks, block => Math.max(block.hosts.length, leastWeight));
    for (const block of blocks) {
        Object.assign(block.leaf ?? {}, {x: block.x, width: block.width});
        const width = block.width / block.hosts.length;
        block.hosts.forEach((host, i) => Object.assign(host, {width, x: block.x - block.width / 2 + (i + 0.5) * width}));
    }
    for (let tier = 2; tier < tiers.length; tier++) {
        const centre = node => d3.mean(neighboursIn(node, tier - 1), lower => lower.x);
        spread(d3.sort(tiers[tier], node => Math.round(1e6 * centre(node))), () => 1);
    }
    riders.forEach((hosts, {x, width}) => hosts.forEach(host => Object.assign(host, {x, width})));
    nodes.forEach(spreadPorts);
    return {tiers, blocks, riders};
}
