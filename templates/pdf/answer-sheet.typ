// The answer sheet. Places are in points from the page's top left, and come from `render/printing/layout.py`.
// The scanner takes any ink in or near a bubble or a frame for the student's, so nothing else may be printed there.

#import "markup.typ": fitted, say

#let at(x, y, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, body)
#let line-of(width, body, side: left) = box(width: width * 1pt, height: 10pt, align(side + horizon, body))

#let corner(x, y, width, height, svg) = at(x, y, image(bytes(svg), format: "svg", width: width * 1pt))
#let frame(x, y, width, height) = at(x, y, rect(width: width * 1pt, height: height * 1pt, stroke: 0.8pt))
#let bubble(x, y, radius) = at(x - radius, y - radius, circle(radius: radius * 1pt, stroke: 0.8pt))
#let word(x, y, width, body) = at(x, y - 5, line-of(width, if body.len() > 1 { fitted(body) } else { body }))
#let row-name(x, y, body) = at(x - 20, y - 5, line-of(20, body, side: right))
#let column-name(x, y, body) = at(x - 10, y - 8.5, line-of(20, strong(body), side: center))
#let field-label(x, y, body) = at(x, y + 5.5, line-of(22, text(size: 10pt, weight: "bold", body)))
#let caption(x, y, width, body) = at(x, y + 1.5, line-of(width, fitted(text(size: 6.5pt, body))))

#let how-to-mark = say[
  *Fill* a bubble, or cross it, with a dark pen or pencil. Write other answers *inside* their boxes.
  *To undo a mark,* cross it out and write your whole answer in the correction box beside it: a person will read it.
  Do not write on the four corner codes.
][
  *Preencha* a bolha, ou marque-a com um X, a caneta ou lápis escuro. Escreva as outras respostas *dentro* dos quadros.
  *Para desfazer uma marca,* risque-a e escreva a resposta inteira no quadro de correção ao lado: uma pessoa vai lê-la.
  Não escreva sobre os quatro códigos dos cantos.
]

#let answer-page(title, owner, run, number, pages, letterhead, body) = page(margin: 0pt, {
  set text(size: 8.5pt)
  set par(spacing: 0.6em, leading: 0.45em)
  let between-codes(body) = block(width: 100% - 208pt, height: 54pt, body)
  at(104, 38, between-codes(align(center + horizon, {
    letterhead
    block(fitted(text(size: 12pt, weight: "bold")[#title: #say("answer sheet", "folha de respostas")]))
    block(fitted(text(size: 10pt, owner)))
  })))
  place(bottom + left, dx: 104pt, dy: -38pt, between-codes(align(horizon, {
    par(text(size: 8pt, how-to-mark))
    align(center, text(size: 7.5pt)[#say("run", "lista") #run · #say("page", "página") #number / #pages])
  })))
  body
})
