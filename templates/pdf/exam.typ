// The look of sheets, solutions and keys. Grids, `measure` and `context` are slow, so what repeats does without them.

#import "markup.typ": *
#import "answer-sheet.typ": *

#let grey = luma(85)
#let margin = 2.56em // where a part's label stands
#let aside(body) = text(size: 0.85em, fill: grey, body)
#let hinted(hint) = aside[#emph(say("Hint:", "Dica:")) #hint]

#let paper(title, size, body) = {
  let lang = sys.inputs.lang
  set document(title: title, date: none)
  set page(paper: if size == "letter" { "us-letter" } else { size }, margin: (x: 2cm, y: 2cm))
  set table(inset: (x: 0.7em, y: 0.33em))
  set text(font: "New Computer Modern", size: 10.5pt, lang: lang, region: if lang == "pt" { "br" })
  set par(spacing: 0.95em, leading: 0.6em)
  show heading: set text(size: 11.5pt)
  // Bold prose must not turn a scalar into a vector, and tall fractions must not touch the next line.
  show math.equation: set text(weight: 400, top-edge: "bounds", bottom-edge: "bounds")
  body
}

#let banner(title, details) = align(center, {
  block(below: 0.9em, text(size: 1.55em, weight: "bold", title))
  details
})

// What was made for a whole page's width, in a column.
#let narrowed(body) = {
  show math.equation.where(block: true): it => align(center, fitted(it))
  show image: it => fitted(scale(78%, reflow: true, it))
  // A short table that is a little too wide reads better shrunk than wrapped.
  show table: it => layout(room => {
    let size = measure(it)
    if size.width < 1.25 * room.width and size.height < 10cm { fitted(it) } else { it }
  })
  set table(inset: (x: 0.45em, y: 0.22em))
  body
}

// Typst reuses a layout only under the same styles, and a page's footer is one of them. So every student gets this one,
// which looks their own up. That saves a third of the time.
#let own-footer = context query(<footer>).map(it => it.value).join()

// One student's pages. Each says whose it is, in case the staple fails. Numbering them costs a second layout.
#let booklet(
  title, name, id, points, minutes, run,
  solutions: false, numbered: false, letterhead: none, columns: 1, code: none,
  body,
) = {
  let owner = if name == "" { id } else [#name · #id]
  let compact = columns > 1
  let folio = if numbered { context counter(page).display("1 / 1", both: true) }
  // With the code, a page of questions that gets into the scanner is known for what it is.
  let stamp = if code != none { place(right + top, dy: -0.15cm, image(bytes(code), format: "svg", width: 1.25cm)) }
  let footer = aside[#owner · #say("run", "lista") #run #h(1fr) #folio #if code != none { h(1.7cm) }]
  set page(footer: own-footer, footer-descent: 0.4cm)
  set page(margin: (x: 1cm, top: 1cm, bottom: 1.9cm), columns: columns) if compact
  set std.columns(gutter: 0.45cm)
  // This face is narrower than the usual one, and sturdier when it is small.
  set text(font: "Libertinus Serif", size: if columns == 2 { 10pt } else { 8pt }) if compact
  show math.equation: set text(size: 0.95em) if compact
  set par(spacing: 0.6em, leading: 0.38em, linebreaks: "optimized") if compact
  show heading: set text(size: if columns == 2 { 11pt } else { 9pt }) if compact
  show: if compact { narrowed } else { it => it }
  [#metadata(stamp + footer) <footer>]
  letterhead
  banner(if solutions [#title: #say("solutions", "gabarito")] else { title })[
    #if solutions or code != none [#owner ·] #box(points) · #box(minutes)
  ]
  body
}

#let letterhead(institution, logo) = if institution != "" or logo != "" {
  block(below: 0.9em, {
    if logo != "" { box(baseline: 35%, image(bytes(logo), format: "svg", height: 20pt)) + h(0.8em) }
    smallcaps(institution)
  })
}

// A statement that stays on the page of its first part.
#let together(body) = block(width: 100%, above: 1.7em, breakable: false, sticky: true, body)

#let field(label, value) = [#aside(label) \ #text(size: 1.1em, value)]

#let name-box(name, id, coded: false, signed: false) = table(
  columns: (1fr, 4cm) + if coded { (3cm,) } else if signed { (5cm,) },
  stroke: 0.5pt,
  inset: (x: 0.6em, y: 0.55em),
  field(say("Name", "Nome"), if name == "" { hide[N] } else { name }),
  field(say("Student id", "Matrícula"), if not coded { id }),
  ..if coded { (field(say("Sheet code", "Código da prova"), strong(id)),) } else if signed {
    (aside(say("Signature", "Assinatura")),)
  },
)

// The points of each exercise and their total, over empty cells for the marker.
#let score-table(..points) = {
  let points = points.pos()
  let names = range(1, points.len()).map(str) + ("Total",)
  for chunk in names.zip(points).chunks(13) {
    table(
      columns: (2cm,) + (1fr,) * chunk.len(),
      align: (x, _) => horizon + if x == 0 { left } else { center },
      stroke: 0.5pt,
      inset: (x: 0.6em, y: 0.45em),
      aside(say("Exercise", "Questão")), ..chunk.map(pair => strong(pair.first())),
      aside(say("Points", "Valor")), ..chunk.map(array.last),
      aside(say("Score", "Nota")), ..chunk.map(_ => v(1.1em)),
    )
  }
}

#let instructions(..notes) = block(width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 0.9em), {
  set text(size: 0.9em)
  list(..notes)
})

#let exercise(number, title, points) = block(width: 100%, above: 1.7em, below: 0.9em, sticky: true, inset: (right: 2.5cm), {
  place(right, dx: 2.5cm)[(#points)]
  heading(outlined: false, bookmarked: true)[#number. #title]
})

#let compact-exercise(number, title, points) = block(above: 1.1em, below: 0.6em, sticky: true, {
  heading(outlined: false, bookmarked: true)[#number. #title #box(text(size: 0.85em, weight: "regular")[(#points)])]
})

#let compact-part(label, points, ask, hints) = block(width: 100%, above: 0.65em, inset: (left: 1.8em), {
  place(dx: -1.8em, text(weight: "bold", label)) + ask + [ ] + box(aside("[" + points + "]"))
  for hint in hints { block(hinted(hint)) }
})

#let asking(label, points, body, ..layout) = block(
  width: 100%,
  above: 1.1em,
  inset: (left: margin, right: 2.97em),
  ..layout,
  place(dx: -margin, text(weight: "bold", label)) + place(right, dx: 2.97em, aside("[" + points + "]")) + body,
)

#let answer-box(form, room) = {
  let width = 6.5cm
  block(width: 100%, height: calc.max(room, 1cm), above: 0.5em, {
    place(bottom + right, dx: 1.1cm, rect(width: width, height: 0.9cm, stroke: 0.6pt))
    place(bottom + right, dx: 0.8cm - width, dy: -0.3cm, block(width: 9cm, aside(form)))
  })
}

#let working-room(room) = block(height: room, above: 0pt)

#let writing-lines = for _ in range(18) {
  block(above: 0.75cm, below: 0cm, line(length: 100% + 1.1cm, stroke: 0.3pt + grey))
}

#let part(label, points, ask, hints, space, long) = asking(label, points, breakable: long, {
  ask
  for hint in hints { block(hinted(hint)) }
  space
})

#let solved(label, points, ask, solution, rubric, key) = {
  asking(label, points, ask, below: 0.7em, sticky: true)
  set par(spacing: 0.8em)
  block(width: 100%, inset: (left: margin + 0.8em, y: 0.2em), outset: (left: -margin), stroke: (left: 1pt + luma(170)), {
    solution
    if rubric != [] { subtitle(say("How it is marked", "Critérios de correção")) + rubric }
    if key != none { parbreak() + text(weight: "bold", say("Answer: ", "Resposta: ")) + key }
  })
}

#let key-title(title, run) = banner[#title: #say("key", "gabarito")][
  #say("run", "lista") #run · #say("points in brackets", "pontos entre colchetes")
]

// The answers of one sheet, as a (label, answer, points) for each part of each exercise.
#let key-block(name, id, exercises) = block(breakable: false, above: 1.1em, {
  set text(size: 9pt)
  set par(hanging-indent: 1.6em, spacing: 0.6em, leading: 0.45em)
  block(width: 100%, fill: luma(232), inset: 0.4em, below: 0.6em)[#strong(id) #h(0.6em) #name]
  let entry((label, answer, points)) = box[#text(weight: "bold", label) #answer #aside("[" + points + "]")]
  for parts in exercises { par(parts.map(entry).join(h(1.3em, weak: true))) }
})

#let rubric-block(name, model, owner, rubric) = {
  subtitle(name)
  rubric
  let whose = if owner != none { say(" for ", " para ") + owner }
  block[#emph(say("Model answer", "Resposta-modelo") + whose + ":") #model]
}
