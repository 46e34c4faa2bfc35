// The model's sum for a typed case. What each term means follows src/effect.
"use strict";

(() => {
  const MOST_REASONS = 8;
  const LEAST_LOGIT = 0.005; // a smaller reason would show as a factor of 1.00
  const area = document.getElementById("calculator");
  const numbers = (list) => (list ? list.split(" ").map(Number) : []);
  const missingCodes = numbers(area.dataset.missing);
  const fields = Array.from(area.querySelectorAll("input, select"));
  const nameOf = (field) => field.parentElement.querySelector("bdi").textContent;

  // Harrell's basis, divided by the square of the knots' range. Past the last knot it is a line.
  function splineTerms(x, knots) {
    const [penultimate, last] = knots.slice(-2);
    const range = last - knots[0];
    const inside = Math.min(x, last);
    const cube = (knot) => Math.max((inside - knot) / range, 0) ** 3;
    const term = (knot) =>
      range * (cube(knot) - (cube(penultimate) * (last - knot)) / (last - penultimate)) +
      3 * ((last - knot) / range) * ((penultimate - knot) / range) * (x - inside);
    return [x, ...knots.slice(0, -2).map(term)];
  }

  // The two knots around a value, each with its share. Outside them it is the nearest alone.
  function shapeTerms(x, knots) {
    const next = knots.findIndex((knot) => knot > x);
    if (next <= 0) return [[next ? knots.length - 1 : 0, 1]];
    const share = (x - knots[next - 1]) / (knots[next] - knots[next - 1]);
    return [[next - 1, 1 - share], [next, share]];
  }

  const OPERATIONS = {
    add: (x, number) => x + number,
    multiply: (x, number) => x * number,
    divide: (x, number) => x / number,
    power: (x, number) => (x === 0 && number < 0 ? NaN : x ** number),
    log: (x) => (x > 0 ? Math.log(x) : NaN),
    max: Math.max,
    min: Math.min,
  };

  // The terms of a factor that may be other than 0, each as [index, value].
  const ENTRIES = {
    number: (cell) => [[0, cell.number]],
    log: (cell) => [[0, Math.log1p(cell.number)]],
    transform: (cell, factor) => [
      [0, factor.operations.reduce((x, [name, number]) => OPERATIONS[name](x, Number(number)), cell.number)],
    ],
    missing: (cell) => [[0, Number(cell.missing)]],
    special: (cell, factor) => [[0, Number(cell.typed === factor.points[0])]],
    spline: (cell, factor) => [...splineTerms(cell.number, factor.points).entries()],
    shape: (cell, factor) => shapeTerms(cell.number, factor.points),
    bins: (cell, factor) => [[factor.points.filter((cut) => cell.number >= cut).length, 1]],
    levels: (cell, factor) => (cell.level < factor.width ? [[cell.level, 1]] : []),
  };

  const effects = Array.from(area.querySelectorAll("[data-weights]"), (effect) => ({
    average: Number(effect.dataset.average),
    weights: numbers(effect.dataset.weights),
    factors: Array.from(effect.children, ({ dataset }) => ({
      entries: ENTRIES[dataset.kind],
      field: fields[dataset.field],
      width: Number(dataset.width),
      points: numbers(dataset.points),
      operations: (dataset.operations || "").trim().split(" ").map((operation) => operation.split(":")),
    })),
  }));

  // Its number is NaN if it is mistyped, or missing where the model has no stand-in.
  function cellOf(field) {
    if (field.tagName === "SELECT") return { level: field.selectedIndex };
    const missing = (field.value === "" && !field.validity.badInput) || missingCodes.includes(field.valueAsNumber);
    const filled = missing || numbers(field.dataset.specials).includes(field.valueAsNumber);
    return { missing, typed: field.valueAsNumber, number: filled ? Number(field.dataset.fill) : field.valueAsNumber };
  }

  function partOf(effect) {
    let entries = [[0, 1]];
    for (const factor of effect.factors) {
      const cell = cellOf(factor.field);
      if (Number.isNaN(cell.number)) return NaN;
      const own = factor.entries(cell, factor);
      entries = entries.flatMap(([a, x]) => own.map(([b, y]) => [a * factor.width + b, x * y]));
    }
    return entries.reduce((sum, [term, value]) => sum + effect.weights[term] * value, 0);
  }

  // The score, and a reason for each column and each product: its part, less the average row's.
  function explain() {
    const reasons = new Map();
    let score = Number(area.dataset.constant);
    const add = (columns, part, average) => {
      const key = columns.map((field) => fields.indexOf(field)).join();
      if (!reasons.has(key)) reasons.set(key, { name: columns.map(nameOf).join(":"), logit: 0 });
      reasons.get(key).logit += part - average;
      score += part;
    };
    for (const effect of effects) {
      add(effect.factors.map((factor) => factor.field), partOf(effect), effect.average);
    }
    for (const offset of area.querySelectorAll("[data-offset]")) add([offset], cellOf(offset).number, 0);
    return { score, reasons: [...reasons.values()] };
  }

  function percent(probability) {
    if (probability < 0.0001) return "under 0.01%";
    if (probability > 0.9999) return "over 99.99%";
    return `${(100 * probability).toFixed(probability < 0.01 || probability > 0.99 ? 2 : 1)}%`;
  }

  function reasonItem({ name, logit }, largest) {
    const item = document.getElementById("reason").content.cloneNode(true).firstChild;
    const factor = Math.exp(Math.abs(logit));
    const size = factor < 1000 ? factor.toPrecision(3) : "1,000+";
    item.className = logit < 0 ? "negative" : "positive";
    item.querySelector("bdi").textContent = name;
    item.querySelector("i").style.width = `${(50 * Math.abs(logit)) / largest}%`;
    item.querySelector("data").value = logit;
    item.querySelector("data").textContent = `${logit < 0 ? "÷" : "×"} ${size}`;
    return item;
  }

  function showReasons(reasons) {
    const strongest = reasons
      .filter((reason) => Math.abs(reason.logit) >= LEAST_LOGIT)
      .sort((a, b) => Math.abs(b.logit) - Math.abs(a.logit))
      .slice(0, MOST_REASONS);
    const largest = Math.max(1, ...strongest.map((reason) => Math.abs(reason.logit)));
    const list = document.getElementById("reasons");
    list.textContent = "";
    list.append(...strongest.map((reason) => reasonItem(reason, largest)));
  }

  function update() {
    const { score, reasons } = explain();
    const scorable = Number.isFinite(score);
    const probability = score >= 0 ? 1 / (1 + Math.exp(-score)) : Math.exp(score) / (1 + Math.exp(score));
    const flagged = probability >= Number(area.dataset.threshold);
    const culprit = reasons.find((reason) => !Number.isFinite(reason.logit));

    document.getElementById("probability").value = scorable ? probability : "";
    document.getElementById("probability").textContent = scorable ? percent(probability) : "undefined";
    document.getElementById("called-positive").hidden = !scorable || !flagged;
    document.getElementById("called-negative").hidden = !scorable || flagged;
    document.getElementById("unscorable").hidden = scorable;
    area.querySelector("#unscorable bdi").textContent = culprit ? `Check the value of ${culprit.name}.` : "";
    document.getElementById("why").hidden = !scorable;
    showReasons(scorable ? reasons : []);
  }

  area.addEventListener("input", update);
  update();
})();
