// A map, with its names, legend and scale bar.
#import "theme.typ": *

// A name that would hide its shape stands above it, on a leader.
#let name-label(it, width, height) = {
  let body = box(fill: white.transparentize(10%), inset: 1.8pt, radius: 1.5pt, clipped(it.text, 90pt))
  if it.above { body = box(align(center, stack(body, line(length: 9pt, angle: 90deg, stroke: 0.5pt + ink)))) }
  let size = measure(body)
  (it.at.at(0) * width - size.width / 2, it.at.at(1) * height - size.height / if it.above { 1 } else { 2 }, body)
}

#let scale-bar(bar, width) = stack(
  spacing: 2pt,
  align(center, box(bar.text)),
  rect(width: bar.share * width, height: 3pt, stroke: (top: none, rest: 0.7pt + ink)),
)

// As large as fits the width and `tallest`.
#let sized-map(it, room, tallest) = {
  set text(small)
  let height = calc.max(calc.min(tallest, room / it.aspect), 30pt)
  let width = calc.min(height * it.aspect, room)
  align(center, block(width: width, height: height, spacing: 0pt, {
    image(bytes(it.svg), format: "svg", width: width, height: height, fit: "contain", alt: "Map: " + it.title)
    set text(6.8pt)
    context uncrowded(it.names.map(name => name-label(name, width, height)))
  }))
  block(above: 6pt, grid(
    columns: (1fr, auto, auto),
    column-gutter: 10pt,
    align: bottom,
    legend(it), scale-bar(it.bar, width), [↑ N],
  ))
}

#let map(it) = block(breakable: false, width: 100%, above: 15pt, {
  block-title(it.title)
  layout(size => sized-map(it, size.width, 205pt))
  small-print(it.caption)
})
