// The pages of a report. All its words arrive as JSON strings, which typst never reads as markup.
// Here and in the files beside this one, `it` is a block as document.py, charts.py or maps.py describes it.
#import "theme.typ": *
#import "map.typ": map, sized-map
#import "plot.typ": plot
#import "table.typ": data-table

#let report = json(bytes(sys.inputs.report))

#let badges = report.caveats.map(caveat => highlight(
  fill: rgb("#fdf0c2"), extent: 3pt, radius: 2pt, top-edge: 1em, bottom-edge: -0.35em,
  text(fill: rgb("#634700"), caveat),
)).join(h(10pt))

#set document(title: report.title)
#set text(font: theme.fonts, size: 9.5pt, fill: ink, lang: "en", region: "gb", ligatures: false, overhang: false)
#set par(leading: 0.6em, spacing: 0.95em)
#set page(
  paper: "a4",
  margin: (x: margin, top: 22mm, bottom: 19mm),
  header: context {
    set text(small, fill: muted)
    let name = if here().page() > 1 { clipped(report.title, 220pt) }
    grid(columns: (auto, 1fr), column-gutter: 16pt, align: bottom, name, align(right, pad(right: 3pt, badges)))
  },
  footer: context {
    set text(small, fill: muted)
    let today = datetime.today().display("[day padding:none] [month repr:long] [year]")
    ("OTC Dashboard", today, report.small_print).filter(words => words != "").join(" · ")
    h(1fr)
    counter(page).display("1 of 1", both: true)
  },
)
#set heading(numbering: (..numbers) => if numbers.pos().len() == 1 { str(numbers.pos().first()) })
#show heading.where(level: 1): it => block(
  width: 100%, above: 30pt, below: 12pt, sticky: true, inset: (bottom: 7pt), stroke: (bottom: 0.8pt + accent),
  text(17pt, weight: 600, text(fill: accent, counter(heading).display()) + h(10pt) + it.body),
)
#show heading.where(level: 2): it => block(
  above: 20pt, below: 9pt, sticky: true,
  text(12pt, weight: 600, fill: accent, it.body),
)

#let paragraph(it) = units-kept(if it.tone == "lead" {
  block(sticky: true, text(11pt, it.text))
} else if it.tone == "note" {
  block(above: 8pt, text(8pt, fill: muted, it.text))
} else if it.tone == "warning" {
  block(width: 100%, fill: rgb("#fdf1e7"), inset: 7pt, radius: 2pt, text(fill: rgb("#8a3410"), it.text))
} else { par(it.text) })

// Three or four abreast, whichever fills the last row better.
#let figures(it) = block(above: 14pt, below: 14pt, breakable: false, grid(
  columns: (1fr,) * if it.items.len() in (1, 2, 3, 5, 6) { 3 } else { 4 },
  gutter: 6pt,
  inset: 8pt,
  ..it.items.map(item => grid.cell(fill: wash, {
    set par(leading: 0.45em, spacing: 6pt)
    let long = it.items.any(other => other.value.clusters().len() > 13)
    par(text(if long { 13pt } else { 18pt }, weight: 600, fill: accent, item.value))
    par(text(8.5pt, weight: 600, item.label))
    if item.detail != "" { par(text(8pt, fill: muted, item.detail)) }
  })),
))

#let draw(it) = (text: paragraph, figures: figures, table: data-table, plot: plot, map: map).at(it.type)(it)
#let beside(..parts) = block(above: 17pt, breakable: false, grid(columns: (1fr, 1fr), column-gutter: 20pt, ..parts))
// Only a heat map's legend has a title, and a heat map needs the whole width.
#let narrow(it) = it.type == "plot" and it.legend_title == ""

// Charts go two abreast, and a section of one paragraph and one chart has them side by side.
#let section(it, titled) = {
  let (title, blocks) = (if titled and it.title != "" { heading(level: 2, it.title) }, it.blocks)
  if blocks.len() == 2 and blocks.first().type == "text" and narrow(blocks.last()) {
    return beside(title + draw(blocks.first()), plot(blocks.last(), row: 12pt))
  }
  title
  while blocks.len() > 0 {
    let first = blocks.remove(0)
    if narrow(first) and blocks.len() > 0 and narrow(blocks.first()) {
      beside(draw(first), draw(blocks.remove(0)))
    } else { draw(first) }
  }
}

#let masthead = {
  block(below: 13pt, text(if report.title.len() > 70 { 15pt } else { 23pt }, weight: 600, fill: accent, report.title))
  let subtitle = text(fill: muted, units-kept(report.subtitle))
  block(width: 100%, inset: (bottom: 9pt), stroke: (bottom: 0.8pt + accent), subtitle)
}

#let contents = context {
  set text(8.5pt)
  let entries = query(heading.where(level: 1)).enumerate(start: 1).map(((number, it)) => link(it.location())[
    #text(fill: accent, weight: 600, str(number)) #h(3pt) #it.body
    #h(1fr) #text(fill: muted)[page #it.location().page()]
  ])
  block(fill: wash, inset: 10pt, grid(columns: (1fr,) * 3, column-gutter: 18pt, row-gutter: 7pt, ..entries))
}

// The map takes whatever height the words leave.
#let front(it) = {
  let length = it.decision.len()
  let size = if length > 500 { 10pt } else if length > 220 { 12.5pt } else { 15pt }
  block(above: 14pt, text(size, weight: 600, units-kept(it.decision)))
  if it.figures != none { figures(it.figures) }
  let points = it.points.map(((title, words)) => block-title(title) + par(units-kept(words)))
  if it.map != none {
    block-title(it.map.title)
    let rest = if it.chart != none { beside(plot(it.chart, row: 15pt), points.join()) }
    let legend-height = 46pt
    block(height: 1fr, width: 100%, above: 0pt, layout(size => {
      sized-map(it.map, size.width, size.height - measure(rest, width: size.width).height - legend-height)
      rest
    }))
  } else {
    block(above: 18pt, below: 22pt, grid(columns: (1fr,) * 3, column-gutter: 16pt, ..points))
    if it.chart != none { plot(it.chart, row: 17pt) }
    v(1fr)
  }
  // The contents go on the first page where it has room.
  let full = it.map != none and it.chart != none
  if full { pagebreak() + contents } else { contents + pagebreak() }
}

#masthead
#if report.front != none { front(report.front) }
// A chapter of one section takes that section's title.
#for chapter in report.chapters {
  let alone = chapter.sections.len() == 1
  let name = if alone and chapter.title != "" and chapter.sections.first().title != "" {
    chapter.sections.first().title
  } else { chapter.title }
  if name != "" { heading(name) }
  for it in chapter.sections { section(it, not alone or (name == "" and it.title != report.title)) }
}
