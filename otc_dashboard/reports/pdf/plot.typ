// Charts and heat maps. Shapes arrive in a unit square, with y upwards.
#import "theme.typ": *

#let shape(it, width, height) = {
  let at((x, y)) = (x * width, (1 - y) * height)
  if it.kind == "points" {
    let points = it.paths.sum(default: ())
    let radius = if points.len() < 20 { 2.6pt } else if points.len() < 200 { 1.6pt } else { 0.8pt }
    let dot = circle(radius: radius, fill: rgb(it.colour))
    for (x, y) in points.map(at) { place(dx: x - radius, dy: y - radius, dot) }
  } else if it.paths.len() > 0 {
    let filled = it.kind in ("bar", "band")
    let steps = for (first, ..rest) in it.paths {
      (curve.move(at(first)), ..rest.map(point => curve.line(at(point))))
      if filled { (curve.close(mode: "straight"),) }
    }
    let look = if not filled { (stroke: pen(it.kind, it.colour)) } else {
      (stroke: none, fill: if it.kind == "band" { pale(it.colour) } else { rgb(it.colour) })
    }
    place(curve(..look, ..steps))
  }
}

// Labels are (x, y, body), for `uncrowded`. A bar's value steps over an upright mark that would cross it.
#let point-label(it, marks, width, height) = {
  let body = clipped(it.text, 90pt)
  let (x, y, size) = (it.at.at(0) * width, (1 - it.at.at(1)) * height, measure(body))
  if it.side == "right" {
    let crossing = marks.filter(m => m.upright).map(m => m.at * width).filter(at => at < x + size.width + 5pt)
    (calc.max(x, ..crossing) + 3pt, y - size.height / 2, box(fill: white, outset: 1pt, body))
  } else if it.side == "above" {
    (x - size.width / 2, y - size.height - 3pt, body)
  } else {
    let lowest = height - size.height - 1pt
    if x + size.width + 5pt > width { (x - size.width, calc.min(y + 5pt, lowest), body) } else {
      (x + 5pt, calc.min(y + 3pt, lowest), body)
    }
  }
}

#let mark-label(it, width, height) = {
  let body = text(fill: muted, it.text)
  let size = measure(body)
  if it.upright {
    (calc.max(0pt, calc.min(it.at * width - size.width / 2, width - size.width)), -size.height - 3pt, body)
  } else { (width - size.width, (1 - it.at) * height - size.height - 3pt, body) }
}

// What lies between the axes: grid lines, shapes, marks and labels.
#let area(it, width, height) = box(width: width, height: height, {
  let across(at, stroke) = place(dy: (1 - at) * height, line(length: width, stroke: stroke))
  let upright(at, stroke) = place(dx: at * width, line(length: height, angle: 90deg, stroke: stroke))
  let is-zero(label) = label.match(regex("^0(\.0*)?$")) != none
  let grid-pen(label) = if is-zero(label) { 0.6pt + rule } else { 0.4pt + faint }
  if not it.left.named { for (at, label) in it.left.ticks { across(at, grid-pen(label)) } }
  if not it.bottom.named { for (at, label) in it.bottom.ticks { upright(at, grid-pen(label)) } }
  for each in it.shapes { shape(each, width, height) }
  for mark in it.marks {
    (if mark.upright { upright } else { across })(mark.at, (paint: muted, thickness: 0.7pt, dash: "densely-dotted"))
  }
  let labels = it.labels.map(label => point-label(label, it.marks, width, height))
  uncrowded(it.marks.map(mark => mark-label(mark, width, height)) + labels)
})

// Names wrap in their slots where their words fit; otherwise some are skipped.
#let bottom-ticks(axis, width) = {
  let slot = width / calc.max(axis.ticks.len(), 1)
  let words = axis.ticks.map(((_, label)) => label.split()).flatten()
  if axis.named and words.all(word => measure(word).width < slot - 3pt) {
    let names = axis.ticks.map(((_, label)) => units-kept(label))
    grid(columns: (slot,) * names.len(), align: center, inset: (x: 1pt), ..names)
  } else {
    let labels = axis.ticks.map(((at, label)) => (at, clipped(label, calc.max(slot - 5pt, 45pt))))
    let centred = labels.map(((at, body)) => (at * width - measure(body).width / 2, 0pt, body))
    box(width: width, height: 6pt, uncrowded(centred))
  }
}

// Its height is a `row` for each name on the left, or else fixed.
#let plot(it, row: 14pt) = block(breakable: false, width: 100%, above: 15pt, {
  block-title(it.title)
  set text(small)
  set par(leading: 0.45em, spacing: 5pt)
  layout(size => {
    let ticks = it.left.ticks.map(((at, label)) => (at, clipped(label, 0.38 * size.width)))
    let gutter = calc.max(0pt, ..ticks.map(((_, body)) => measure(body).width)) + 5pt
    let ends = it.labels.filter(label => label.side == "right").map(label => measure(label.text).width + 3pt)
    let rows = ticks.len()
    let height = if it.left.named { rows * if rows > 16 { 9pt } else { row } } else { 108pt }
    let width = size.width - gutter - calc.max(9pt, ..ends)
    if it.left.label != "" { block(below: 0pt, text(fill: muted, it.left.label)) }
    v(if it.marks.len() > 0 or not it.left.named { 11pt } else { 3pt })
    grid(
      columns: (gutter, width),
      row-gutter: 5pt,
      box(width: gutter, height: height, for (at, body) in ticks {
        place(right, dx: -5pt, dy: (1 - at) * height - 2.5pt, body)
      }),
      area(it, width, height),
      none, bottom-ticks(it.bottom, width),
      none, align(center, text(fill: muted, it.bottom.label)),
    )
  })
  if it.legend.len() > 0 { block(above: 8pt, legend(it)) }
  small-print(it.caption)
})
