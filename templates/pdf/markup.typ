// What converted Markdown calls.

#let say(english, portuguese) = if sys.inputs.lang == "pt" { portuguese } else { english }

#let subtitle(body) = block(sticky: true, strong(body))

// Shrinks what would run into the margin.
#let fitted(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else { scale(room.width / width * 100%, reflow: true, box(width: width, body)) }
})

#let formula(equation) = math.equation(block: true, equation.body)

// If it proves too long for a line, it breaks between its clauses.
#let long-formula(..clauses) = block(width: 100%, layout(room => {
  let whole = math.equation(block: true, clauses.pos().map(clause => clause.body).join())
  if clauses.pos().len() == 0 or measure(whole).width <= room.width { return whole }
  set par(justify: false, leading: 0.9em)
  set text(top-edge: "bounds", bottom-edge: "bounds")
  let boxes = clauses.pos().map(clause => box($display(#clause.body)$))
  let widest = calc.max(..boxes.map(clause => measure(clause).width))
  align(center, fitted(box(width: calc.max(widest, room.width), boxes.join(" "))))
}))

#let boxed(body) = box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.3em), $#body$)

// The entries of a matrix or of cases.
#let cells(sides, ..entries) = math.mat(
  delim: none,
  align: sides.first(),
  column-gap: 1em,
  row-gap: 0.4em,
  ..entries.pos().map(entry => entry.body).chunks(sides.len()),
)

#let data(header, rows, sides: (), row-headers: false, caption: [], wide: false) = {
  let columns = calc.max(1, header.len(), ..rows.map(array.len))
  let body = table(
    columns: columns,
    align: (x, _) => horizon + sides.at(x, default: if row-headers and x == 0 { left } else { center }),
    stroke: (x, y) => (
      top: if y == 0 { 0.8pt } else if y == 1 and header != () { 0.4pt },
      left: if row-headers and x == 1 { 0.4pt },
    ),
    ..if header != () { (table.header(..header.map(text.with(weight: "bold"))),) },
    ..rows.flatten(),
    table.hline(stroke: 0.8pt),
  )
  set par(justify: false)
  set text(size: 0.95em)
  block(width: 100%, breakable: rows.len() > 24, align(center, {
    if caption != [] { block(below: 0.6em, sticky: true, emph(caption)) }
    // A few columns of prose wrap well. Many columns of numbers do not.
    if wide and columns > 5 and rows.len() <= 24 { fitted(body) } else { body }
  }))
}

#let drawing(svg, alt) = align(center, scale(85%, reflow: true, image(bytes(svg), format: "svg", alt: alt)))
