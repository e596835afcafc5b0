// Drawing a figure's Vega-Lite chart at the width of its holder.

const NARROWEST_PANEL = 250;
const PANEL_MARGIN = 72;

function fitted(declared, records, room, picked) {
  const spec = structuredClone(declared);
  spec.params[0].value = room;
  spec.params[1].value = picked ?? null;
  if (spec.facet) {
    const panels = new Set(records.map((row) => row[spec.facet.field])).size;
    const lines = Math.ceil(panels / Math.max(1, Math.floor(room / NARROWEST_PANEL)));
    spec.columns = Math.ceil(panels / lines);
    spec.spec.width = Math.min(room / spec.columns - PANEL_MARGIN, 520);
  } else {
    spec.width = room;
  }
  return { ...spec, data: { values: structuredClone(records) }, config: manifest.config };
}

/** Returns a function that frees the chart. */
async function drawChart(holder, spec, records, picked, onClick) {
  const room = holder.clientWidth;
  // The mark under the pointer is about to go, and would leave its tip behind.
  document.getElementById("vg-tooltip-element")?.classList.remove("visible");
  // The holder keeps its height meanwhile, so that the page does not jump.
  holder.style.minHeight = `${holder.offsetHeight}px`;
  // Fitting is asked of Vega itself, because Vega-Lite logs a needless warning for it beside a height in steps.
  const { autosize = "pad", ...chart } = fitted(spec, records, room, picked);
  const patch = (compiled) => ({ ...compiled, autosize });
  const { view, finalize } = await vegaEmbed(holder, chart, { ...EMBEDDING, mode: "vega-lite", patch });
  holder.style.minHeight = "";
  view.addEventListener("click", (_, item) => item?.datum && onClick(item.datum));
  return finalize;
}
