// Zones drawn on the map. The scenario is their only record; the shapes and the list follow it.
{
  const { state, element } = otc;
  const layers = new Map(); // by the zone's id in a plan
  const drawn = () => state.scenario.drawn ?? [];
  const planId = (zone) => `drawn:${zone.id}`;
  const ringOf = (layer) => layer.getLatLngs()[0].map(({ lng, lat }) => [Number(lng.toFixed(6)), Number(lat.toFixed(6))]);
  let group = null;

  function created({ layer }) {
    let number = drawn().length + 1;
    while (drawn().some(({ name }) => name === `Drawn zone ${number}`)) number += 1;
    otc.change({ drawn: [...drawn(), { id: Date.now().toString(36), name: `Drawn zone ${number}`, ring: ringOf(layer) }] });
    // The drawing tool adds its own copy, which the shape made from the scenario replaces.
    setTimeout(() => group.removeLayer(layer));
  }

  // After the tool has moved or removed shapes.
  function adopt() {
    const left = drawn().filter((zone) => group.hasLayer(layers.get(planId(zone))));
    otc.change({ drawn: left.map((zone) => ({ ...zone, ring: ringOf(layers.get(planId(zone))) })) });
  }

  function row(zone) {
    const rename = ({ target }) => {
      const name = target.value.trim() || zone.name;
      target.value = name;
      otc.change({ drawn: drawn().map((other) => (other.id === zone.id ? { ...other, name } : other)) });
    };
    const remove = () => otc.change({ drawn: drawn().filter((other) => other.id !== zone.id) });
    return element(
      "div",
      {},
      element("input", { value: zone.name, maxLength: 200, ariaLabel: "Name of the drawn zone", onchange: rename }),
      element("button", { title: `Delete ${zone.name}`, ariaLabel: `Delete ${zone.name}`, onclick: remove }, "×"),
    );
  }

  otc.drawing = {
    layers,
    active: false,
    nameOf: (id) => drawn().find((zone) => planId(zone) === id)?.name,

    ready(map, features) {
      group = features;
      map.on("draw:created", created).on("draw:edited draw:deleted", adopt);
      const busy = (active) => () => map.getContainer().classList.toggle("drawing", (otc.drawing.active = active));
      map.on("draw:drawstart draw:editstart draw:deletestart", busy(true));
      map.on("draw:drawstop draw:editstop draw:deletestop", () => setTimeout(busy(false)));
      otc.drawing.show();
    },

    show() {
      const names = drawn().map(({ id, name }) => ({ id, name }));
      otc.whenChanged("drawn names", names, () => setTimeout(() => otc.byId("drawn-list").replaceChildren(...names.map(row))));
      if (!group) return;
      const wanted = new Map(drawn().map((zone) => [planId(zone), zone.ring]));
      for (const [id, layer] of layers) {
        if (!otc.same(wanted.get(id), layer.ring) || (!group.hasLayer(layer) && !otc.drawing.active)) {
          group.removeLayer(layer);
          layers.delete(id);
        }
      }
      for (const [id, ring] of wanted) {
        if (layers.has(id)) continue;
        const layer = L.polygon(ring.map(([lng, lat]) => [lat, lng]), { color: "#c4501b", weight: 2 });
        layers.set(id, Object.assign(otc.map.listen(id, layer), { ring }));
        group.addLayer(layer);
      }
    },
  };
}
