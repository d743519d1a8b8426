// The table of zones, and the rules that are typed into it.
{
  const { state } = otc;
  const HINTS = {
    star: "Click a heading to sort, or a row for the zone's reasons.",
    rules: "Click a cell and type an amount, such as 2,000,000 or 2m.",
    notes: "",
  };
  const SIZES = { "": 1, k: 1e3, m: 1e6, million: 1e6, bn: 1e9 };
  let api = null;
  let connecting = null;

  // Text that is not clearly an amount is passed on as typed, and the server says what is wrong with it.
  function amount(typed) {
    const text = String(typed ?? "").trim().toLowerCase();
    if (text === "" || text === "–" || text === "-") return null;
    const [, digits, size] = /^(\d+(?:\.\d+)?|\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?)\s*(k|m|million|bn|)$/.exec(text) ?? [];
    return digits ? Number(digits.replace(/[, ]/g, "")) * SIZES[size] : typed;
  }

  const without = (object, unwanted) => Object.fromEntries(Object.entries(object).filter(([, value]) => !unwanted(value)));

  function edit({ data: { id }, colDef: { field }, newValue }) {
    const { rules = {}, own_amounts = {} } = state.scenario;
    const value = field === "excluded" ? newValue || null : amount(newValue);
    if (field === "own") otc.change({ own_amounts: without({ ...own_amounts, [id]: value }, (v) => v === null) });
    else {
      const rule = without({ ...rules[id], [field]: value }, (v) => v === null || v === false);
      otc.change({ rules: without({ ...rules, [id]: rule }, (r) => !Object.keys(r).length) });
    }
  }

  async function connect() {
    while (!api) api = await window.dash_ag_grid.getApiAsync("table").catch(() => null);
    api.addEventListener("cellValueChanged", edit);
    api.addEventListener("cellClicked", ({ data, colDef }) => colDef.editable || otc.select(data.id));
    api.addEventListener("cellKeyDown", ({ data, colDef, event }) => event.key === "Enter" && !colDef.editable && otc.select(data.id));
    api.addEventListener("cellMouseOver", ({ data }) => otc.hover(data.id));
    api.addEventListener("cellMouseOut", () => otc.hover(null));
  }

  otc.table = {
    async show() {
      if (!otc.view) return;
      await (connecting ??= connect());
      const { fields, rows, columns } = otc.view.table;
      const { tab } = otc.tools;
      const { rules = {}, own_amounts = {} } = state.scenario;
      otc.byId("table-hint").textContent = HINTS[tab];
      otc.byId("table-pane").style.setProperty("--notes", `" (${otc.view.notes.length})"`);
      if (tab === "notes") return;
      otc.whenChanged("columns", columns[tab], (columnDefs) => otc.set("table", { columnDefs }));
      const record = (row) => ({
        ...Object.fromEntries(fields.map((field, place) => [field, row[place]])),
        excluded: false,
        ...rules[row[0]],
        own: own_amounts[row[0]],
      });
      otc.set("table", { rowData: rows.map(record) });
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

  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
}
