// Colours, sizes, and the small parts that every block shares.
#let theme = json(bytes(sys.inputs.theme))
#let (ink, muted, accent) = (theme.ink, theme.muted, theme.accent).map(rgb)
#let (rule, faint, wash) = (rgb("#c5ccd1"), rgb("#e6eaec"), rgb("#f2f6f7"))
#let (small, margin) = (7.5pt, 18mm)

#let block-title(title) = if title != "" {
  block(sticky: true, above: 15pt, below: 6pt, text(9.5pt, weight: 600, title))
}

#let small-print(body) = if body not in ("", none) {
  block(above: 6pt, text(small, fill: muted, par(leading: 0.5em, body)))
}

// Keeps a number and its unit on one line.
#let units-kept(body) = {
  show regex("\S*\d (°C|%|k?m²)\S*"): box
  body
}

#let pen(kind, colour) = (
  paint: rgb(colour),
  thickness: (line: 1.4pt, dashed: 0.9pt, whisker: 0.6pt).at(kind),
  dash: if kind == "dashed" { (3pt, 2pt) },
  join: "round",
)
#let pale(colour) = rgb(colour).transparentize(68%)

// One line of text, cut to a width. Needs context.
#let clipped(words, width) = {
  let whole = measure(words).width
  if whole <= width { return box(words) }
  let letters = words.clusters()
  let kept = calc.ceil(letters.len() * (width / whole))
  while kept > 1 and measure(letters.slice(0, kept).join() + "…").width > width { kept -= 1 }
  box(letters.slice(0, kept).join().trim() + "…")
}

// Places each (x, y, body) that does not cover an earlier one. Needs context.
#let uncrowded(items) = {
  let taken = ()
  for (x, y, body) in items {
    let (width, height) = measure(body)
    let own = (x - 2pt, y - 1pt, x + width + 2pt, y + height + 1pt)
    if taken.all(it => own.at(0) > it.at(2) or own.at(2) < it.at(0) or own.at(1) > it.at(3) or own.at(3) < it.at(1)) {
      taken.push(own)
      place(top + left, dx: x, dy: y, box(width: width + 0.1pt, body))
    }
  }
}

#let legend(it) = if it.legend.len() > 0 {
  set text(small)
  let swatch((kind, colour, ..)) = if kind in ("line", "dashed") {
    box(baseline: -2.5pt, line(length: 11pt, stroke: pen(kind, colour)))
  } else if kind == "points" {
    box(circle(radius: 2.4pt, fill: rgb(colour)))
  } else {
    let fill = if kind == "band" { pale(colour) } else { rgb(colour) }
    box(baseline: 0.8pt, rect(width: 8pt, height: 6.5pt, fill: fill, stroke: 0.3pt + rule))
  }
  let entries = it.legend.map(entry => box(swatch(entry) + h(3pt) + context clipped(entry.name, 150pt)))
  if it.legend_title not in ("", it.title) { entries.insert(0, text(weight: 600, it.legend_title)) }
  par(leading: 0.6em, entries.join(h(7pt, weak: true) + [ ]))
}
