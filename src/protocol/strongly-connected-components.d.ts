declare module "strongly-connected-components" {
  export default function stronglyConnectedComponents(edges: number[][]): { components: number[][] };
}
