import type { VNode } from 'preact';
import { text } from '#verification/core';
import { type Chapter, Paragraph, Prose } from './prose.js';

const CHAPTERS: Chapter[] = [
  {
    id: 'choose',
    title: text('Start with who made it', 'Empieza por quién lo hizo'),
    body: (
      <Paragraph
        en="If the vendor of a service has its own server, prefer that one. Reach it from the vendor’s documentation rather than by searching, and compare the package name letter by letter. A verified namespace shows who published an entry, not that the product it names endorses it."
        es="Si el proveedor de un servicio tiene su propio servidor, elige ese. Llega a él desde la documentación del proveedor, no con un buscador, y compara el nombre del paquete letra por letra. Un espacio de nombres verificado indica quién publicó la ficha, no que el producto que nombra la respalde."
      />
    ),
  },
  {
    id: 'local',
    title: text('A local server runs as you', 'Un servidor local se ejecuta en tu nombre'),
    body: (
      <Paragraph
        en="A server that you start with npx, uvx or a binary can read your files and use your network like any other program. Read its source, pin the version that you read, and run it in a container that sees only the folders it needs."
        es="Un servidor que arrancas con npx, uvx o un binario puede leer tus archivos y usar tu red como cualquier otro programa. Lee su código, fija la versión que leíste y ejecútalo en un contenedor que solo vea las carpetas que necesita."
      />
    ),
  },
  {
    id: 'hosted',
    title: text('A hosted server sees what you send', 'Un servidor alojado ve lo que le envías'),
    body: (
      <Paragraph
        en="Whatever the model passes to a tool reaches the server’s operator, and nobody outside can confirm that it runs the code in its repository. Connect over HTTPS only, and read who is asking, and for what, on every consent screen."
        es="Todo lo que el modelo pasa a una herramienta llega a quien opera el servidor, y nadie puede confirmar desde fuera que ejecuta el código de su repositorio. Conéctate solo por HTTPS y lee quién pide qué en cada pantalla de consentimiento."
      />
    ),
  },
  {
    id: 'tokens',
    title: text('Give it the narrowest token', 'Dale el token más limitado'),
    body: (
      <Paragraph
        en="Make one token for each server: read-only where that is enough, limited to one project, and with an end date. Keep it out of files that you commit or share, and revoke it when you stop using the server."
        es="Crea un token para cada servidor: de solo lectura si basta, limitado a un proyecto y con fecha de caducidad. No lo guardes en archivos que subas o compartas, y revócalo cuando dejes de usar el servidor."
      />
    ),
  },
  {
    id: 'injection',
    title: text('Text can give your model orders', 'Un texto puede dar órdenes a tu modelo'),
    body: (
      <>
        <Paragraph
          en="The model reads tool descriptions and tool results, and may obey instructions planted in either. We scan descriptions, but a scan can miss things, and we never see results: an honest server can pass on a poisoned web page, issue or email."
          es="El modelo lee las descripciones y los resultados de las herramientas, y puede obedecer instrucciones escondidas en ambos. Analizamos las descripciones, pero un análisis puede pasar cosas por alto y nunca vemos los resultados: un servidor honrado puede transmitir una web, una incidencia o un correo manipulados."
        />
        <Paragraph
          en="Avoid giving one session private data, untrusted content and a way to send things out, all at once. Keep confirmation on for tools that write, delete, pay or run commands, and read the arguments before you approve."
          es="Evita dar a una misma sesión datos privados, contenido no fiable y un modo de enviar información, todo a la vez. Mantén la confirmación en las herramientas que escriben, borran, pagan o ejecutan órdenes, y lee los argumentos antes de aprobar."
        />
      </>
    ),
  },
  {
    id: 'change',
    title: text('Servers change', 'Los servidores cambian'),
    body: (
      <Paragraph
        en="A server can change its tools after you approve them. Each server’s page shows the changes that we saw, and has a feed to follow. If one misbehaves, disconnect it, replace every secret that it could reach, and use “Report harm” on its page."
        es="Un servidor puede cambiar sus herramientas después de que las apruebes. La página de cada servidor muestra los cambios que vimos y tiene un canal para seguirlos. Si uno se comporta mal, desconéctalo, cambia todos los secretos a los que tenía acceso y usa «Denunciar un daño» en su página."
      />
    ),
  },
];

export function GuidePage(): VNode {
  return (
    <Prose
      title={text('MCP security guide', 'Guía de seguridad de MCP')}
      lede={text(
        'An MCP server lets a model act for you. The mark rules out some obvious problems; these habits help with the rest.',
        'Un servidor MCP permite que un modelo actúe por ti. El sello descarta algunos problemas evidentes; estos hábitos ayudan con el resto.',
      )}
      chapters={CHAPTERS}
    />
  );
}
