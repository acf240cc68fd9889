/** VDM's traces and expressions, with calls written in Ada. It builds the types of syntax.ts. */
export const GRAMMAR = String.raw`
{
  const operation = (operator, ...operands) => ({ kind: 'operation', operator, operands });
  const leftToRight = (first, rest) => rest.reduce((left, [operator, right]) => operation(operator, left, right), first);
  const joined = (kind, parts) => (parts.length === 1 ? parts[0] : { kind, parts });
  const collection = (of, items) => ({ kind: 'collection', of, items });
  const escapes = { n: '\n', r: '\r', t: '\t', f: '\f', e: '\x1b', a: '\x07' };
}

Start = _ @Trace

Trace = parts:Choice|1.., ";" _| { return joined('sequence', parts); }
Choice = parts:Unit|1.., "|" !"|" _| { return joined('choice', parts); }
Unit
  = "let" End definitions:Definitions "in" End body:Unit { return { kind: 'define', definitions, body }; }
  / "let" End binder:Binder condition:("be" End "st" End @Expression)? "in" End body:Unit
    { return { kind: 'bind', binder, condition, body }; }
  / body:Core repeat:(@Repeat _)? { return repeat ? { kind: 'repeat', body, ...repeat } : body; }
Repeat
  = "*" { return { from: 0, to: options.repeats }; }
  / "+" { return { from: 1, to: options.repeats }; }
  / "?" { return { from: 0, to: 1 }; }
  / "{" _ from:Count to:(Comma @Count)? "}"
    { return from > (to ?? from) ? error('the repeat ' + text() + ' has its bounds the wrong way round') : { from, to: to ?? from }; }
Count "a number" = digits:$[0-9]+ _ { return Number(digits); }
Core
  = "(" _ @Trace ")" _
  / "||" _ "(" _ parts:Unit|2.., Comma| ")" _ { return { kind: 'permutation', parts }; }
  / text:$(Callee (_ ([.'] _ Word / Brackets))*) _ { return { kind: 'call', text }; }

Callee "a call" = !("let" End) @Word
Brackets = "(" AdaText* ")"
// A tick straight after a name or a bracket starts no character literal.
AdaText "Ada text" = Comment / (Word / Brackets) "'"? / '"' [^"\n]* '"' / "'" . "'" / [^()"]

Definitions = (pattern:Pattern "=" _ value:Expression { return { pattern, value }; })|1.., Comma|
Binder = patterns:Pattern|1.., Comma| from:Source { return { patterns, from }; }
Binders = Binder|1.., Comma|
Source
  = "in" End kind:("set" / "seq") End of:Expression { return { kind, of }; }
  / ":" _ "bool" End { return { kind: 'type', members: [false, true] }; }
  / ":" _ members:(@(Quote / TypeName) _)|1.., "|" _| { return { kind: 'type', members }; }
TypeName "a type" = name:$Word|1.., "."| { options.types.add(name); return name; }
Pattern
  = "mk_(" _ parts:Pattern|2.., Comma| ")" _ { return { kind: 'tuple', parts }; }
  / "[" _ parts:Pattern|.., Comma| "]" _ { return { kind: 'seq', parts }; }
  / @"-" _
  / Name

Expression = first:Implication rest:(@"<=>" _ @Implication)* { return leftToRight(first, rest); }
Implication = left:Or right:("=>" _ @Implication)? { return right ? operation('=>', left, right) : left; }
Or = first:And rest:(@"or" End @And)* { return leftToRight(first, rest); }
And = first:Not rest:(@"and" End @Not)* { return leftToRight(first, rest); }
Not = "not" End operand:Not { return operation('not', operand); } / Relation
Relation = first:Sum rest:(@Relator _ @Sum)|0..1| { return leftToRight(first, rest); }
Relator "an operator"
  = $("<=" !">" / ">=" / "<>" / "<" !"=" / ">" / "=" !">")
  / @("subset" / "psubset") End
  / not:("not" End)? "in" End "set" End { return not ? 'not in set' : 'in set'; }
Sum = first:Product rest:(@Adder _ @Product)* { return leftToRight(first, rest); }
Adder "an operator" = "++" / [-+\\^] / @("union" / "munion") End
Product = first:Unary rest:(@Multiplier _ @Unary)* { return leftToRight(first, rest); }
Multiplier "an operator" = [*/] / @("div" / "rem" / "mod" / "inter") End
Unary "an expression"
  = sign:[-+] _ operand:Unary { return operation(sign, { kind: 'literal', value: 0n }, operand); }
  / operator:Prefix End operand:Unary { return operation(operator, operand); }
  / base:Applied power:("**" _ @Unary)? { return power ? operation('**', base, power) : base; }
Prefix = "abs" / "floor" / "card" / "power" / "dunion" / "dinter" / "hd" / "tl" / "len" / "elems" / "inds" / "reverse"
  / "conc" / "dom" / "rng"
Applied = first:Primary rest:Application* { return rest.reduce((left, [operator, ...more]) => operation(operator, left, ...more), first); }
Application
  = "(" _ from:Expression to:(Ellipsis @Expression)? ")" _ { return to ? ['(...)', from, to] : ['()', from]; }
  / ".#" index:$[0-9]+ _ { return ['.#', { kind: 'literal', value: BigInt(index) }]; }
Primary
  = "(" _ @Expression ")" _
  / "mk_(" _ items:Expression|2.., Comma| ")" _ { return collection('tuple', items); }
  / "{" _ "|->" _ "}" _ { return collection('map', []); }
  / "{" _ from:Expression Ellipsis to:Expression "}" _ { return operation('...', from, to); }
  / "{" _ item:Maplet filter:Filter "}" _ { return { of: 'map', item, ...filter }; }
  / "{" _ item:Expression filter:Filter "}" _ { return { of: 'set', item, ...filter }; }
  / "[" _ item:Expression filter:Filter "]" _ { return { of: 'seq', item, ...filter }; }
  / "{" _ items:Maplet|1.., Comma| "}" _ { return collection('map', items); }
  / "{" _ items:Expression|.., Comma| "}" _ { return collection('set', items); }
  / "[" _ items:Expression|.., Comma| "]" _ { return collection('seq', items); }
  / "if" End @Branches
  / "let" End definitions:Definitions "in" End body:Expression { return { kind: 'let', definitions, body }; }
  / kind:("forall" / "exists1" / "exists" / "iota") End binders:Binders "&" _ condition:Expression
    { return { kind, binders, condition }; }
  / value:Literal _ { return { kind: 'literal', value }; }
  / name:Name { return { kind: 'name', name }; }
Maplet = key:Expression "|->" _ value:Expression { return collection('tuple', [key, value]); }
Filter = "|" _ binders:Binders condition:("&" _ @Expression)? { return { kind: 'comprehension', binders, condition }; }
Branches = condition:Expression "then" End then:Expression otherwise:("elseif" End @Branches / "else" End @Expression)
  { return { kind: 'if', condition, then, otherwise }; }

Literal
  = "0x"i [0-9a-f]i+ { return BigInt(text()); }
  / [0-9]+ ("." [0-9]+ Exponent? / Exponent) { return Number.isFinite(Number(text())) ? Number(text()) : error('the number is too large'); }
  / [0-9]+ { return BigInt(text()); }
  / word:("true"i / "false"i) End { return word.toLowerCase() === 'true'; }
  / "nil" End { return { kind: 'quote', text: 'null' }; }
  / "'" @Character "'"
  / '"' items:(!'"' @Character)* '"' { return { kind: 'seq', items, isText: true }; }
  / Quote
Exponent = "e"i [-+]? [0-9]+
Character = text:("\\" letter:. { return escapes[letter] ?? letter; } / .) { return { kind: 'char', text }; }
Quote = "<" text:$Word|1.., "."| ">" { return { kind: 'quote', text }; }

Name "a name" = !(("in" / "be" / "let" / "if" / "then" / "else" / "and" / "or" / "not") End) @Word _
Word "a name" = $([A-Za-z] [A-Za-z0-9_]*)
Ellipsis = Comma "..." _ Comma
Comma = "," _
End = ![A-Za-z0-9_] _
Comment = "--" [^\n]*
_ "a space" = ([ \t\r\n] / Comment)*
`;
