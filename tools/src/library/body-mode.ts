const MARKED_ASPECT = /(SPARK_Mode[ \t]*=>[ \t]*)Off([ \t]*-- {2}#BODYMODE[ \t]*)$/gim;
const MARKED_PRAGMA = /^[ \t]*pragma[ \t]+SPARK_Mode[ \t]*\([ \t]*Off[ \t]*\)[ \t]*;[ \t]*-- {2}#BODYMODE[ \t]*$/gim;

/** Turns on the bodies that SPARKlib 16 marks. Line numbers, line endings and all other bytes stay. */
export function rewriteForBodyMode(source: Buffer): Buffer {
  return Buffer.from(source.toString('latin1').replace(MARKED_ASPECT, '$1On$2').replace(MARKED_PRAGMA, ''), 'latin1');
}
