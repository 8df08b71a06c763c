// Asks TypeScript's checker where each call leads, and prints the sites that sites.py describes.
// Usage: node typescript_sites.mjs REPOSITORY. All tracked files form one program, with the root's compiler options.

import { execFileSync } from "node:child_process";
import path from "node:path";
import process from "node:process";
import ts from "typescript";

/** @typedef {{kind: "definition" | "value" | "outside", path: string, line: number, name: string}} Target */

const root = path.resolve(process.argv[2] ?? ".");
const patterns = ["*.ts", "*.tsx", "*.mts", "*.cts", "*.js", "*.jsx", "*.mjs", "*.cjs"];
const listed = execFileSync("git", ["-C", root, "ls-files", "-z", "--", ...patterns], { encoding: "utf8" });
const tracked = new Set(listed.split("\0").slice(0, -1).map((file) => path.join(root, file)));
const program = ts.createProgram([...tracked], { ...compilerOptions(), allowJs: true, noEmit: true });
const checker = program.getTypeChecker();

for (const file of program.getSourceFiles()) {
  if (tracked.has(file.fileName)) visit(file);
}

/** @returns {ts.CompilerOptions} */
function compilerOptions() {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const parsed = ts.getParsedCommandLineOfConfigFile(path.join(root, "tsconfig.json"), {}, host);
  return { target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve, ...parsed?.options };
}

/** @param {ts.Node} node */
function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    if (ts.isMemberName(name) && name.text !== "require") {
      const targets = declarations(name, node).map(target);
      process.stdout.write(JSON.stringify({ ...place(name), name: name.text, targets }) + "\n");
    }
  }
  ts.forEachChild(node, visit);
}

/**
 * The name's own declarations, and the function whose signature is called, to which a variable may lead.
 * @param {ts.MemberName} name
 * @param {ts.CallExpression | ts.NewExpression} call
 * @returns {ts.Declaration[]}
 */
function declarations(name, call) {
  const symbol = checker.getSymbolAtLocation(name);
  const meant = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const own = meant?.declarations ?? [];
  const signature = own.length > 0 ? checker.getResolvedSignature(call)?.declaration : undefined;
  if (!signature || !("body" in signature)) return own;
  const holder = ts.isConstructorDeclaration(signature) ? signature.parent : signature;
  return ts.getNameOfDeclaration(holder) ? [...own, holder] : own;
}

/**
 * @param {ts.Declaration} declaration
 * @returns {Target}
 */
function target(declaration) {
  if (!tracked.has(declaration.getSourceFile().fileName)) return { kind: "outside", path: "", line: 0, name: "" };
  const name = ts.getNameOfDeclaration(declaration);
  const text = name ? name.getText().replace(/^['"]|['"]$/g, "") : "default";
  return { kind: isValue(declaration) ? "value" : "definition", ...place(name ?? declaration), name: text };
}

/**
 * Members count as definitions, and so do a module's variables and variables that are written as functions.
 * @param {ts.Declaration} declaration
 * @returns {boolean}
 */
function isValue(declaration) {
  if (!ts.isVariableDeclaration(declaration)) {
    return ts.isParameter(declaration) || ts.isBindingElement(declaration);
  }
  const value = declaration.initializer;
  const isCode = value !== undefined && (ts.isFunctionLike(value) || ts.isClassLike(value));
  return !isCode && !ts.isSourceFile(declaration.parent.parent.parent);
}

/**
 * @param {ts.Node} node
 * @returns {{path: string, line: number}}
 */
function place(node) {
  const file = node.getSourceFile();
  return { path: path.relative(root, file.fileName), line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1 };
}
