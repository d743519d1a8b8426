// Tables. Columns are sized from their longest entries, which is far quicker than measuring every cell.
#import "theme.typ": *

#let pad-x = 4pt
#let widest(texts, weight) = {
  calc.max(0pt, ..texts.map(words => measure(text(weight: weight, words)).width)) + 2 * pad-x + 1pt
}

// Text that follows a number stands this many paddings further off.
#let indent(columns, x) = if x > 0 and columns.at(x - 1).numeric and not columns.at(x).numeric { 2 } else { 0 }

// A column's widths: the `least` it can do with, that with some air, with no cell wrapped (`whole`), and with no
// heading wrapped either (`easy`). Needs context.
#let needs(column, indent) = {
  let head = widest((..column.label.split(), column.unit), 600)
  let whole = calc.max(head, widest(column.longest, 600))
  let least = if column.numeric { whole } else {
    calc.max(head, widest((column.longest_word,), 400), calc.min(whole, 60pt))
  }
  let easy = calc.max(whole, widest((column.label,), 600))
  (least: least + indent, airy: least + indent + 9pt, whole: whole + indent, easy: easy + indent)
}

// Spare room goes first between the columns, then to text that would wrap, to headings, and to all alike.
#let widths(columns, room) = {
  let all = columns.enumerate().map(((x, column)) => needs(column, indent(columns, x) * pad-x))
  let found = all.map(it => it.least)
  for (goal, eager) in (("airy", _ => 1), ("whole", column => calc.sqrt(column.length + 1)), ("easy", _ => 1)) {
    for _ in columns {
      let wanting = range(all.len()).filter(k => found.at(k) < all.at(k).at(goal))
      let spare = room - found.sum()
      if spare < 0.5pt or wanting.len() == 0 { break }
      let total = wanting.map(k => eager(columns.at(k))).sum()
      for k in wanting {
        found.at(k) = calc.min(all.at(k).at(goal), found.at(k) + spare * eager(columns.at(k)) / total)
      }
    }
  }
  found.map(width => width + calc.max(room - found.sum(), 0pt) / found.len())
}

// `columns` are widths, and `gap` is the padding beside a cell.
#let cells(it, columns, gap) = {
  let head(column) = {
    text(weight: 600, column.label)
    if it.columns.any(other => other.unit != "") { linebreak() + text(fill: muted, column.unit + sym.zws) }
  }
  let rows = it.rows
  for place in it.strong { rows.at(place) = rows.at(place).map(words => text(weight: 600, words)) }
  table(
    columns: columns,
    align: it.columns.map(column => if column.numeric { right } else { left }),
    inset: range(columns.len()).map(x => (left: (1 + indent(it.columns, x)) * gap, right: gap, y: 3.6pt)),
    stroke: (x: none, y: 0.4pt + faint),
    table.header(
      ..it.columns.map(column => table.cell(align: bottom, fill: wash, head(column))),
      table.hline(stroke: 0.7pt + accent),
    ),
    ..rows.flatten(),
  )
}

#let long(it) = it.rows.len() > 16 or it.rows.flatten().join().len() > 2500

// A table that may run over pages has its notes first.
#let data-table(it) = block(width: 100%, above: 15pt, breakable: long(it), {
  let helps = it.helps.map(((label, words)) => [#text(weight: 600, label): #words])
  let notes = small-print((..if it.caption != "" { (it.caption,) }, ..helps).join(" "))
  block-title(it.title)
  if long(it) and notes != none { block(sticky: true, above: 6pt, below: 7pt, notes) }
  set text(8pt)
  set par(leading: 0.45em)
  context {
    let room = page.width - 2 * margin
    let columns = widths(it.columns, room)
    let shrink = calc.min(1, room / columns.sum())
    set text(8pt * shrink)
    cells(it, columns.map(width => width * shrink), pad-x * shrink)
  }
  if not long(it) { notes }
})
