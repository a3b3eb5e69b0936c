// A directed graph in columns from left to right, for the oracle's actions and for teams.

const NODE = { width: 196, height: 46, across: 72, down: 14, margin: 6 };

function placeNodes(nodes, edges, across) {
  const columns = [];
  for (const node of nodes) (columns[node.column] ??= []).push(node);
  const tallest = Math.max(...columns.flatMap((column) => column.length));
  const places = new Map();
  const pull = (node) => {
    const heights = edges.filter((edge) => edge.to === node.id && places.has(edge.from)).map((edge) => places.get(edge.from).y);
    return sum(heights) / (heights.length || 1);
  };
  columns.forEach((column, position) => {
    column.sort((one, other) => pull(one) - pull(other)).forEach((node, row) => places.set(node.id, {
      x: NODE.margin + position * (NODE.width + across),
      y: NODE.margin + (row + (tallest - column.length) / 2) * (NODE.height + NODE.down),
    }));
  });
  return { places, width: columns.length * (NODE.width + across), height: tallest * (NODE.height + NODE.down) };
}

/** An edge to the next column goes straight there. Any other goes round below the nodes, at the height `floor`. */
function edgeRoute(from, to, floor, across) {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x - 7, to.y + NODE.height / 2];
  if (to.x - from.x === NODE.width + across) {
    const middle = (x1 + x2) / 2;
    return { d: `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`, label: [x2 - 4, y2 + (y2 > y1 ? 12 : -12)] };
  }
  return { d: `M${x1} ${y1 + 10}H${x1 + 14}V${floor}H${x2 - 12}V${y2}H${x2}`, label: [(x1 + x2) / 2, floor], isRound: true };
}

/** Nodes are {id, column, title, subtitle, tone, href}; edges are {from, to, tone, label}. */
function graph(label, nodes, edges) {
  const across = Math.max(NODE.across, ...edges.map((edge) => 40 + 7 * (edge.label || "").length));
  const { places, width, height } = placeNodes(nodes, edges, across);
  let floor = height + 2;
  const lines = edges.map((edge) => {
    const to = places.get(edge.to);
    const route = edgeRoute(places.get(edge.from), to, floor, across);
    if (route.isRound) floor += 12;
    return svg(`g.edge.${edge.tone ?? "plain"}`,
      svg("path.line", { d: route.d }),
      svg("path.head", { d: `M${to.x} ${to.y + NODE.height / 2}l-8-4v8z` }),
      edge.label && svg("text.small", { x: route.label[0], y: route.label[1] + 4, "text-anchor": route.isRound ? "middle" : "end" }, edge.label));
  });
  const boxes = nodes.map((node) => svg(node.href ? "a" : "g", { href: node.href },
    svg(`g.node.${node.tone}`, { transform: `translate(${places.get(node.id).x} ${places.get(node.id).y})` },
      svg("title", `${node.title}\n${node.subtitle}`),
      svg("rect", { width: NODE.width, height: NODE.height, rx: 7 }),
      svg("text", { x: 11, y: 19 }, cut(node.title, 26)),
      svg("text.small", { x: 11, y: 36 }, cut(node.subtitle, 31)))));
  return html("div.scrolls", svg("svg.graph", { width: width - across + 28, height: floor, role: "group", "aria-label": label }, lines, boxes));
}
