// Keeps every control with an id of {setting: name} in step with the scenario.
{
  const { state } = otc;
  const FILLED_IN = ["index", "zone_set", "measures"]; // lists that show the value in use when none is chosen
  const CLEARABLE = ["date_from", "date_to", "vulnerability", "vulnerability_kind"];
  const OF_AN_INDEX = { threshold: null, reference_excess: null }; // these are reset when the index changes
  const shown = new Map(); // what each control holds, as far as is known here
  const mounted = new Set();
  const put = (setting, props) => otc.set({ setting }, props);
  const blank = (value) => (value === "" ? null : value);
  let inUse = {};

  otc.setUpControls = (info) => {
    inUse = {};
    for (const [name, props] of Object.entries(info.controls)) put(name, props);
  };

  function showValue(name, value) {
    const emptied = shown.get(name) === "" && !(name in state.scenario); // its placeholder shows the value in use
    if (emptied || otc.same(blank(shown.get(name)), value)) return;
    shown.set(name, value);
    const nothing = FILLED_IN.includes(name) || CLEARABLE.includes(name) ? null : ""; // a text field ignores null
    put(name, { value: value ?? nothing });
  }

  // `values` are those that the plan used, also for settings that were left open.
  otc.showControls = (values = inUse) => {
    inUse = values;
    if (!state.info) return;
    const zones = state.info.sets[otc.zoneSet()] ?? [];
    otc.whenChanged("zone list", otc.zoneSet(), () => put("deselected", { data: zones }));
    const left = zones.length - (state.scenario.deselected?.length ?? 0);
    otc.byId("zone-count").textContent = zones.length ? `${left} of ${zones.length}` : "";
    for (const name of mounted) {
      const value = state.scenario[name] ?? state.info.defaults[name] ?? (FILLED_IN.includes(name) ? inUse[name] : null);
      showValue(name, value);
      const readout = otc.byId(`${name}-value`); // of a slider
      if (readout) readout.textContent = value;
      const leftOpen = state.info.defaults[name] === null && state.good && !(name in state.good);
      if (leftOpen && name in inUse && !FILLED_IN.includes(name)) {
        otc.whenChanged(`${name} placeholder`, String(inUse[name]), (placeholder) => put(name, { placeholder }));
      }
    }
    otc.whenChanged("currency", inUse.currency, (currency) => currency && put("budget", { label: `Budget (${currency})` }));
  };

  // Dash calls it when any control changes, and when a page brings new ones.
  otc.readControls = (values, ids) => {
    const changes = {};
    let arrived = false;
    ids.forEach(({ setting }, place) => {
      const value = values[place];
      if (!mounted.has(setting)) arrived = true;
      // A list empties itself when given a value that it lacks. That value stays, for the server to name.
      else if (value === null && !CLEARABLE.includes(setting) && typeof shown.get(setting) === "string") return;
      else if (!otc.same(blank(value), blank(shown.get(setting)))) changes[setting] = value;
      mounted.add(setting);
      shown.set(setting, value);
    });
    if (!state.info) return;
    if (arrived) otc.showControls();
    if (changes.index || changes.stress || changes.pet_bands) Object.assign(changes, OF_AN_INDEX);
    if (Object.keys(changes).length) otc.change(changes);
  };

  // A number field drops letters, which would turn 2m into 2. Here they are written out before it sees them.
  const setText = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
  document.addEventListener(
    "input",
    ({ target }) => {
      const amount = target.closest?.(".money") && /[a-z]/i.test(target.value) && otc.amount(target.value);
      if (typeof amount === "number") setText.call(target, String(amount));
    },
    true,
  );

  // A date field drops what it cannot use without a word.
  document.addEventListener("focusout", ({ target }) => {
    const typed = target.closest?.(".mantine-DateInput-root") && target.value?.trim();
    const { minDate, maxDate } = state.info?.controls.date_from ?? {};
    if (!typed || !minDate) return;
    const day = new Date(`${typed} 12:00`).toLocaleDateString("sv"); // as year-month-day
    if (!(day >= minDate && day <= maxDate)) otc.say(`“${typed}” was not used. Give a day from ${minDate} to ${maxDate}, written like these.`);
  }, true);
}
