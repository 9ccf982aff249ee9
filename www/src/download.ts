/** Fetches one of the build's own files. Its address names its content, so any cached copy will do. */
export async function download(url: URL | string): Promise<Response> {
  const response = await fetch(url, { cache: "force-cache" });
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response;
}
