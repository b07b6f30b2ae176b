// A still chart, drawn by the player's copy of Plotly in the colours of the page.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

function template(node) {
  const style = getComputedStyle(node);
  const font = { family: style.fontFamily, color: style.color, size: 12 };
  const axis = {
    automargin: true,
    gridcolor: "#8883",
    zerolinecolor: "#8886",
    title: { font: { size: 14 }, standoff: 8 },
  };
  const layout = {
    font,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    hoverlabel: { font, bgcolor: style.getPropertyValue("--st-background-color"), bordercolor: "#8888" },
    xaxis: { ...axis, showgrid: false, zeroline: false },
    yaxis: { ...axis, ticklabelstandoff: 6 },
  };
  return { layout };
}

// On a tap, Plotly reports the point that was last hovered over. So hover over this one first.
function hoverBeforeTap({ pointerType, currentTarget, target, clientX, clientY }) {
  if (pointerType === "mouse") return;
  Plotly.Fx.unhover(currentTarget); // or a hover within 50 ms of the last one would be put off
  target.dispatchEvent(new MouseEvent("mousemove", { bubbles: true, clientX, clientY }));
}

function build(parent) {
  const node = Object.assign(document.createElement("div"), { className: "km-still", role: "img" });
  const draw = () => {
    node.drawnWidth = node.clientWidth;
    if (!node.clientWidth) return;
    const { figure, clickable } = node.latest.data;
    const layout = { ...figure.layout, width: node.clientWidth, template: template(node) };
    const isNew = !node.on;
    node.plotting = Plotly.react(node, figure.data, layout, CONFIG);
    if (isNew && clickable) {
      node.on("plotly_click", ({ points: [{ curveNumber, pointIndex, x }] }) =>
        node.latest.setTriggerValue("click", { curve_number: curveNumber, point_index: pointIndex, x }),
      );
    }
  };
  const resizes = new ResizeObserver(() => node.clientWidth !== node.drawnWidth && draw());
  resizes.observe(node);
  node.addEventListener("pointerdown", hoverBeforeTap);
  node.addEventListener("transitionend", draw); // of its colour, when the theme changes
  parent.append(node);
  const destroy = () => {
    resizes.disconnect();
    node.plotting?.then(() => Plotly.purge(node));
  };
  return { node, draw, destroy };
}

export default function (component) {
  const { data, parentElement } = component;
  if (!data) return; // it only loads the library
  parentElement.chart ??= build(parentElement);
  const { node, draw, destroy } = parentElement.chart;
  Object.assign(node, { latest: component, ariaLabel: data.alt });
  node.style.height = `${data.figure.layout.height}px`;
  draw();
  return () => parentElement.isConnected || destroy();
}
