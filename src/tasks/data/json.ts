import { printParseErrorCode, visit } from "jsonc-parser";
import { failAt, type Source } from "../../goal/input/text.ts";
import { type Node, TreeBuilder } from "../../goal/input/tree.ts";

/** JSON, with comments and trailing commas. */
export function parseJson(source: Source): Node {
  const tree = new TreeBuilder(source);
  const leaf = (value: unknown, offset: number, length: number) => {
    const isText = value === null || typeof value === "string";
    tree.leaf(isText ? value : source.text.slice(offset, offset + length), offset, offset + length);
  };
  visit(
    source.text,
    {
      onObjectBegin: (offset) => tree.open("map", offset),
      onArrayBegin: (offset) => tree.open("list", offset),
      onObjectEnd: (offset) => tree.close(offset + 1),
      onArrayEnd: (offset) => tree.close(offset + 1),
      onObjectProperty: leaf,
      onLiteralValue: leaf,
      onError: (code, offset) => {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        failAt(source, offset, `this is not valid JSON (${cause.toLowerCase()}). Correct it here or just above.`);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return tree.root;
}
