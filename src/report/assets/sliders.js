// A slider picks a stop. Whatever it moves lists its own value for every stop, in an attribute.
"use strict";

(() => {
  const SETTERS = {
    stops: (element, value) => (element.textContent = value),
    display: (element, value) => element.setAttribute("display", value),
    x: (element, value) => {
      element.setAttribute("display", value === "none" ? "none" : "inline");
      if (value !== "none") element.setAttribute("x", value);
    },
    y: (element, value) => value !== "none" && element.setAttribute("y", value),
  };

  const byId = (id) => document.getElementById(id);

  // Returns a function that moves the slider to a stop.
  function connect(slider, area, afterMoving) {
    const followers = Object.entries(SETTERS).flatMap(([name, set]) =>
      Array.from(area.querySelectorAll(`[data-${name}]`), (element) => {
        const values = element.dataset[name].split(" ");
        return (stop) => set(element, values[stop]);
      })
    );
    const show = () => {
      for (const follow of followers) follow(slider.valueAsNumber);
      slider.setAttribute("aria-valuetext", area.querySelector("output").textContent);
      if (afterMoving) afterMoving();
    };
    slider.addEventListener("input", show);
    show();
    return (stop) => {
      slider.value = stop;
      show();
    };
  }

  function rounded(value, digits) {
    if (!Number.isFinite(value)) return "undefined";
    const whole = value >= 10 ** digits;
    return value.toLocaleString("en", whole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits });
  }

  function connectThreshold(slider, area) {
    const [misses, alarms] = [area.dataset.misses, area.dataset.alarms].map((list) => list.split(" ").map(Number));
    const fields = [byId("miss-cost"), byId("alarm-cost")];
    const costAt = (stop) => {
      const [miss, alarm] = fields.map((field) => (field.validity.valid ? field.valueAsNumber : NaN));
      return miss * misses[stop] + alarm * alarms[stop];
    };
    const showCost = () => {
      const cost = costAt(slider.valueAsNumber);
      byId("cost").textContent = rounded(cost, 4);
      byId("cost-per-row").textContent = rounded(cost / Number(area.dataset.rows), 3);
      byId("cheapest").disabled = !Number.isFinite(cost);
    };
    const moveTo = connect(slider, area, showCost);
    for (const field of fields) field.addEventListener("input", showCost);

    // As with the rule cost=MISS:ALARM, the highest threshold wins a tie.
    const cheaper = (best, stop) => (costAt(stop) <= costAt(best) ? stop : best);
    byId("cheapest").addEventListener("click", () => moveTo([...misses.keys()].reduce(cheaper)));
    byId("reset").addEventListener("click", () => moveTo(slider.defaultValue));
  }

  document.body.classList.add("live");
  for (const input of document.querySelectorAll("input")) input.disabled = false;
  if (byId("threshold")) connectThreshold(byId("threshold"), byId("choice"));
  if (byId("steepness")) connect(byId("steepness"), byId("map"));
})();
