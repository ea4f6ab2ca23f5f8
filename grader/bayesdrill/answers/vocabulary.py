"""The words that may stand around an answer, in English and Portuguese.

A word is passed over only if it is listed here, so one that nobody thought of sends the answer to a person. Each
table is the source of a regular expression, in the syntax that Python and a browser share.
"""

from bayesdrill.basics.language import fold

_LETTER = "a-zà-öø-ü"
_SPELLINGS = str.maketrans({"_": " "} | {letter: f"[{letter}{fold(letter)}]" for letter in "áâãçéêíóôõú"})
_OTHER_WORDS_UNACCENTED = ("é", "dá", "nó", "nós")


def _any_of(words: str) -> str:
    """One of these whole words, with or without its accents. A `_` stands for a space."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    spellings = (word if word in _OTHER_WORDS_UNACCENTED else word.translate(_SPELLINGS) for word in longest_first)
    return f"(?<![{_LETTER}_'])(?:{'|'.join(spellings)})(?![{_LETTER}0-9_'])"


# What is counted or measured. Metres and grams are missing on purpose: their prefixes change the value.
THING = _any_of("""
    pairs? cells? param(?:eter)?s? examples? samples? cases? rows? columns? words? tokens? terms? documents? messages?
    e-?mails? texts? features? attributes? classes values? entries entry numbers? nodes? edges? arcs? paths? parents?
    tables? factors? variables? bins? intervals? points? errors? mistakes? hits? people persons? patients? customers?
    students? items? objects? observations? instances? records? combinations? configurations? assignments? states?
    probabilities products? multiplications? additions? operations? occurrences? counts? positives alarms?
    tests? trials? draws? models? networks? trees? dimensions? weights? steps? iterations? folds? units? means
    variances covariances neighbou?rs? years?(?:²|\\^2)?
    months? weeks? days? hours? minutes? seconds chance probability
    par pares células? parâmetros? exemplos? amostras? casos? linhas? colunas? palavras? termos? documentos? mensagem
    mensagens textos? atributos? características? valores entradas? números? nós vértices? arestas? arcos? caminhos?
    pais tabelas? fator fatores variável variáveis faixas? intervalos? pontos? erros? acertos? pessoas? pacientes?
    clientes? alunos? itens objetos? observação observações instâncias? registros? combinação combinações configurações
    atribuições estados? probabilidades? produtos? multiplicações somas operações ocorrências? contagens positivos
    alarmes? testes? sorteios? modelos? redes? árvores? dimensões pesos? passos? iterações unidades? médias
    variâncias covariâncias vizinhos? (?:falsos|verdadeiros)_negativos (?:false|true)_negatives
    anos?(?:²|\\^2)? mês meses semanas? dias? horas? minutos? segundos
""")
SORT_OF_THING = _any_of("""
    free independent distinct different possible training test accepted rejected ordered empty true false old
    livres? independentes? distint[oa]s? diferentes possíveis de_treino de_treinamento de_teste aceit[oa]s? vazi[oa]s?
    rejeitad[oa]s? ordenad[oa]s? verdadeiros fals[oa]s de_idade
""")
AMONG = _any_of("of_the of_all d[oa]s de")

# What an option may be called: "model B", "a classe spam", "the diagonal one".
SORT_OF_OPTION = _any_of("""
    model class classifier option action label category hypothesis decision distribution family rule feature variable
    node network box urn machine supplier covariance boundary matrix nodes variables
    modelo classe classificador opção alternativa ação rótulo categoria hipótese decisão distribuição família regra
    atributo variável nó rede caixa urna máquina fornecedor covariância fronteira matriz letra nós variáveis
""")
ARTICLE = _any_of("the an? [oa]s? uma?")

# What may lead up to a value: "I used Bayes and got", "a média é de".
IS = _any_of("""
    is are was it's that's equals? gives? gave gets? got yields? obtain(?:ed)? f(?:ou|i)nd have has needs? be
    comes_(?:out_)?to choose chose pick predicts?
    é eh são foi será seria fica ficou dá dão deu vale valem resulta(?:_em)? resultou(?:_em)? temos tem há existem
    obtemos obtém-se obtive achei encontrei cheguei_(?:a|em) chegamos_(?:a|em) igual_a escolho escolhi precisamos_de
    são_necessári[oa]s (?:resposta|resultado|probabilidade|valor)_e (?:total|média)_(?:de|of)
    classified_as classific(?:o|ad[oa])_como
""")
SO = _any_of("so thus hence therefore then finally logo portanto então assim daí por_isso finalmente por_fim")
RESULT = _any_of("answer result ans resposta resultado resp")
ROUGHLY = _any_of("""
    about approx[.]? approximately roughly around exactly equal_to to
    aproximadamente aprox[.]? cerca_de em_torno_de exatamente igual_a iguais_a de
""")
METHOD = _any_of("""
    bayes'?s? laplace'?s? naive rule theorem formula law definition total probability chain product sum symmetry
    independence conditional smoothing table counting enumeration normali[sz]ation normali[sz]ing calculator hand
    calculation marginali[sz]ation elimination the of and
    regra teorema fórmula lei definição probabilidade cadeia produto soma simetria independência condicional
    suavização tabela contagem enumeração normalização calculadora cálculos? contas? marginalização eliminação
    ingênuo [oa]s? d[eoa] e
""")
BY = _any_of("""
    by using used use applying applied from via with after according_to
    pel[oa] por usando usei utilizando utilizei aplicando apliquei fazendo fiz calculando calculei segundo conforme com
""")
SUBJECT = _any_of("""
    i we it this that there my our think believe would will must should in for each per final correct right value
    posterior prior likelihood evidence joint marginal mean average variance standard deviation estimate estimated
    expected risk loss cost threshold score accuracy precision recall rate ratio odds density weight size count
    predicted prediction best chosen likely most_(?:likely|probable) set order
    eu isso isto minha nossa acho_que creio_que nas? nos no_total em para cada corret[oa] cert[oa] valor
    posteriori priori
    verossimilhança evidência conjunta média variância desvio padrão estimativa estimad[oa] esperad[oa] risco perda
    custo limiar escore acurácia precisão revocação taxa razão densidade tamanho prevista previsão melhor escolhid[oa]
    mais_provável conjunto ordem pedid[oa]
""")
CHANCE_OF = _any_of("(?:probability|chance)_(?:of|that) (?:probabilidade|chance)_d[eoa]")

# What may follow a value: "(rounded)", "in total", or a reason.
ASIDE = _any_of("""
    rounded exact exactly approx[.]? approximately roughly in_total in_all total altogether on_average
    arredondad[oa] arredondando exat[oa] exatamente aproximadamente aprox[.]? no_total ao_todo em_média
    (?:are_)?(?:needed|required) necessári[oa]s
""")
TO_SO_MANY = _any_of("rounded_to to arredondad[oa]_(?:para|com|a) com")
FEW = _any_of("[1-9] two three four duas dois três quatro")
DIGITS = _any_of("""
    (?:significant_)?(?:digits|figures) decimals decimal_places s[.]?f[.]? d[.]?p[.]? casas(?:_decimais)?
    (?:algarismos|dígitos)(?:_significativos)?
""")
NAMED_METHOD = _any_of("bayes'?s? laplace'?s?")
RESPECTIVELY = _any_of("respectively respectivamente")
BECAUSE = _any_of("because since pois porque pq já_que uma_vez_que visto_que")

# A reason and the lines of working are free text. They are passed over only if they hold none of these.
DOUBT = _any_of("""
    or maybe perhaps possibly actually instead correction i_mean but however although unless unsure not_sure guess
    wrong incorrect mistake oops wait sorry ignore kidding otherwise either alternatively rather really if
    ou talvez na_verdade aliás correção corrigindo digo quer_dizer mas porém contudo embora não_sei certeza chute
    errad[oa] errei incorret[oa] ops desculpe ignore senão alternativamente
""")
CHANGE = _any_of("""
    not no never nor half halved twice double doubled triple times thirds? quarters? tenths? hundreds? hundredths?
    thousands? thousandths? millions? billions? dozens? percent percentage squared? cubed? root log logarithm inverse
    reciprocal complement opposite negated minus plus less more least most than above below under over between bound
    não nunca nem metade meio dobro triplo vezes terços? quartos? décimos? cem cento centenas? centésimos? mil milhares
    milésimos? milhão milhões bilhão bilhões dúzias? porcentagem percentual quadrado cubo raiz logaritmo inverso
    complemento complementar oposto menos mais menor maior mínimo máximo acima abaixo entre limite
""")
SCALE = _any_of("hundreds thousands? millions? billions? dozens? centenas mil milhares milhão milhões bilhões dúzias?")
CHECK = _any_of("""
    check(?:ing)? verify(?:ing)? note sanity where conferindo confere verificando verificação prova obs nota onde sendo
""")

# Options that have other names. They count only where the options are just such a pair.
PAIRS = (
    (("true", "t", "v", "verdadeiro", "verdadeira", "verdade"), ("false", "f", "falso", "falsa")),
    (("yes", "y", "sim", "s"), ("no", "n", "nao")),
)
