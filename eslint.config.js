import js from "@eslint/js";
import globals from "globals";

const folder = "src/pathdistill/frontend";
const only = (selector, message) => ({ selector, message });

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // outputs/report/assets.py joins the modules, and knows only these forms of import and export.
      "no-restricted-syntax": [
        "error",
        only("ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression", "Import names."),
        only("ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier", "Export a declaration."),
        only("ExportNamedDeclaration > VariableDeclaration[kind='let']", "Export constants only."),
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text. Build elements with el().",
        })),
      ],
    },
  },
  {
    // The other modules also run outside a browser, when Python draws a figure.
    files: [`${folder}/{app,views,widgets}/*.js`, `${folder}/{app,report}.js`],
    languageOptions: { globals: globals.browser },
  },
];
