// The table of zones, and the rules that are typed into it.
{
  const { state } = otc;
  const HINTS = {
    star: "Click a heading to sort, or a row for the zone's reasons.",
    rules: "Click a cell and type an amount, such as 2,000,000 or 2m.",
    notes: "",
  };
  let api = null;
  let connecting = null;
  let values = {}; // a list for each field
  let places = new Map();
  const sheet = new CSSStyleSheet(); // it marks rows without the grid drawing them again
  document.adoptedStyleSheets.push(sheet);

  const without = (object, unwanted) => Object.fromEntries(Object.entries(object).filter(([, value]) => !unwanted(value)));

  function edit({ data: { id }, colDef: { field }, newValue }) {
    const { rules = {}, own_amounts = {} } = state.scenario;
    const value = field === "excluded" ? newValue || null : otc.amount(newValue);
    if (field === "own") otc.change({ own_amounts: without({ ...own_amounts, [id]: value }, (v) => v === null) });
    else {
      const rule = without({ ...rules[id], [field]: value }, (v) => v === null || v === false);
      otc.change({ rules: without({ ...rules, [id]: rule }, (r) => !Object.keys(r).length) });
    }
  }

  async function connect() {
    while (!api) api = await window.dash_ag_grid.getApiAsync("table").catch(() => null);
    api.addEventListener("cellValueChanged", edit);
    api.addEventListener("newColumnsLoaded", () => api.refreshCells({ force: true })); // their digits may differ
    api.addEventListener("cellClicked", ({ data, colDef }) => colDef.editable || otc.select(data.id));
    api.addEventListener("cellKeyDown", ({ data, colDef, event }) => event.key === "Enter" && !colDef.editable && otc.select(data.id));
    api.addEventListener("cellMouseOver", ({ data }) => otc.hover(data.id));
    api.addEventListener("cellMouseOut", () => otc.hover(null));
  }

  otc.table = {
    lists: {}, // the same lists by the server's keys, so that it sends only those that change

    take({ keys, lists }, held) {
      const before = values.id;
      otc.table.lists = Object.fromEntries(Object.values(keys).map((key) => [key, lists[key] ?? held[key]]));
      values = Object.fromEntries(Object.entries(keys).map(([field, key]) => [field, otc.table.lists[key]]));
      if (values.id !== before) places = new Map(values.id.map((zone, place) => [zone, place]));
    },

    // The zones in the plan, each with its place in the answer's lists.
    places: () => places,
    value: (zone, field) => values[field][places.get(zone)],

    async show() {
      if (!otc.view) return;
      await (connecting ??= connect());
      const { order, columns } = otc.view.table;
      const { tab } = otc.tools;
      const { rules = {}, own_amounts = {} } = state.scenario;
      otc.byId("table-hint").textContent = HINTS[tab];
      otc.byId("table-pane").style.setProperty("--notes", `" (${otc.view.notes.length})"`);
      if (tab === "notes") return;
      otc.whenChanged("columns", columns[tab], (columnDefs) => otc.set("table", { columnDefs }));
      const record = (place) => {
        const row = { excluded: false, ...rules[values.id[place]], own: own_amounts[values.id[place]] };
        for (const field in values) row[field] = values[field][place];
        return row;
      };
      otc.set("table", { rowData: order.map(record) });
    },

    highlight(zone) {
      const rule = (id, colour) => (id == null ? "" : `#table .ag-row[row-id="${CSS.escape(id)}"] { background: ${colour}; }`);
      sheet.replaceSync(rule(zone, "var(--wash)") + rule(otc.selected, "var(--chosen)"));
    },

    reveal(zone) {
      const row = zone !== null && api?.getRowNode(zone);
      if (row) api.ensureNodeVisible(row);
    },
  };
}
